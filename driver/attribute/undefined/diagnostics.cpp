#include "driver/attribute/undefined/diagnostics.hpp"

#include <fmt/format.h>

#include <regex>

#include "support/text.hpp"

namespace fpmatrix::explain {
namespace {

/// Returns the text's lines, each cut to a length that std::regex can handle.
Strings short_lines(std::string_view text) {
  Strings lines;
  for (const std::string_view line : split_lines(text)) lines.emplace_back(line.substr(0, 1000));
  return lines;
}

void add_once(Diagnostics& all, const Diagnostic& one) {
  if (std::none_of(all.begin(), all.end(), [&](const Diagnostic& known) {
        return known.file == one.file && known.line == one.line && known.variable == one.variable;
      })) {
    all.push_back(one);
  }
}

/// Parses the lines "FILE:LINE:COLUMN: MESSAGE" whose message matches `wanted`. The pattern's first
/// group, if any, captures a variable's name.
Diagnostics located_messages(std::string_view log, const std::regex& wanted) {
  static const std::regex located(R"(([^:]+):(\d{1,9}):\d+: (?:note|warning|runtime error): (.*))");
  Diagnostics found;
  for (const std::string& line : short_lines(log)) {
    std::smatch place;
    std::smatch match;
    if (!std::regex_match(line, place, located)) continue;
    const std::string message = place[3];
    if (!std::regex_search(message, match, wanted)) continue;
    add_once(found, {place.str(1), std::stoi(place[2]), message.substr(0, message.find(" [-W")),
                     match.size() > 1 ? match.str(1) : ""});
  }
  return found;
}

/// Parses the frames of each stack trace that follows a heading. The heading's first group captures
/// the message.
Diagnostics frames_under(std::string_view log, const std::regex& heading, const std::regex& frame) {
  Diagnostics found;
  std::string message;
  for (const std::string& line : short_lines(log)) {
    std::smatch match;
    if (std::regex_search(line, match, heading)) {
      message = match[1];
    } else if (!message.empty() && std::regex_search(line, match, frame)) {
      add_once(found, {match.str(1), std::stoi(match[2]), message});
    } else if (trim(line).empty() || trim(line).ends_with("==")) {
      message.clear();
    }
  }
  return found;
}

/// Parses messages that follow their place on a later line, as gfortran's do. The first two groups
/// of `place` capture the file and the line, and those of `message` its text and a variable.
Diagnostics messages_after_places(std::string_view log, const std::regex& place,
                                  const std::regex& message) {
  Diagnostics found;
  Diagnostic last;
  for (const std::string& line : short_lines(log)) {
    if (std::smatch match; std::regex_search(line, match, place)) {
      last = {match.str(1), std::stoi(match[2])};
    } else if (last.line > 0 && std::regex_search(line, match, message)) {
      add_once(found, {last.file, last.line, match.str(1), match.str(2)});
    }
  }
  return found;
}

}  // namespace

std::string read_too_early(const std::string& variable) {
  return fmt::format("'{}' is read before it has a value", variable);
}

std::vector<Diagnostics> race_reports(std::string_view log) {
  static const std::regex access(R"(^  (Previous )?(atomic )?(read|write) of size)",
                                 std::regex::icase);
  static const std::regex frame(R"(^ +#\d+ .* ([^ :]+):(\d{1,9})(:\d+)? \()");
  std::vector<Diagnostics> accesses;
  bool is_in_access = false;
  for (const std::string& line : short_lines(log)) {
    if (std::smatch match; is_in_access && std::regex_search(line, match, frame)) {
      accesses.back().push_back(
          {match.str(1), std::stoi(match[2]), "ThreadSanitizer reports a data race"});
    } else if (!has_text(line, "#")) {
      is_in_access = std::regex_search(line, access);
      if (is_in_access) accesses.emplace_back();
    }
  }
  return accesses;
}

Diagnostics device_sanitizer_reports(std::string_view log) {
  static const std::regex heading(
      R"(^=+ (?:\w+: )?(Race) reported|^=+ ((?:Invalid|Uninitialized) \w+ (?:memory )?(?:read|write|atomic)))");
  static const std::regex place(R"(^=.* at .* in (.+):(\d{1,9})( \[.*)?$)");
  Diagnostics found;
  std::string message;
  for (const std::string& line : short_lines(log)) {
    std::smatch match;
    if (std::regex_search(line, match, heading))
      message = "compute-sanitizer reports " +
                (match[1].matched ? "a race on shared memory" : "an " + lower_case(match.str(2)));
    if (!message.empty() && std::regex_search(line, match, place))
      add_once(found, {match.str(1), std::stoi(match[2]), message});
    if (has_text(line, "host backtrace") || has_text(line, "Host Frame")) message.clear();
  }
  return found;
}

Diagnostics fortran_backtrace(std::string_view log) {
  static const std::regex heading("(Backtrace) for this error");
  static const std::regex frame(R"(^\s+at (.+):(\d{1,9})$)");
  return frames_under(log, heading, frame);
}

Diagnostics uninitialised_variables(std::string_view log) {
  static const std::regex declared(
      R"(^(?:initialize the variable |variable )?'(\w+)[^']*' (?:to silence|(?:was |is )?declared here))");
  Diagnostics found = located_messages(log, declared);
  // Other warnings and errors point to declarations too.
  std::erase_if(found, [&](const Diagnostic&) { return !has_text(log, "uninitialized"); });
  static const std::regex place(R"(^([^:]+):(\d{1,9}):\d+:$)");
  static const std::regex in_fortran(
      R"(^Warning: ('([A-Za-z]\w*)[^']*' (?:is|may be) used uninitialized))");
  for (const Diagnostic& one : messages_after_places(log, place, in_fortran)) add_once(found, one);
  for (Diagnostic& variable : found) variable.message = read_too_early(variable.variable);
  return found;
}

Diagnostics punned_pointers(std::string_view log) {
  static const std::regex punning(R"(\[-Wstrict-aliasing)");
  return located_messages(log, punning);
}

Diagnostics sanitizer_reports(std::string_view log) {
  static const std::regex anything("");
  static const std::regex heading(R"(ERROR: AddressSanitizer: (\S+))");
  static const std::regex frame(R"(#\d+ 0x\w+ in .* ([^ :]+):(\d{1,9}))");
  static const std::regex in_fortran(R"(^Fortran runtime error: (Index .* array '(\w+)'.*))");
  Diagnostics found = located_messages(log, anything);
  // This pattern has the line before the file, so the two are exchanged first.
  static const std::regex line_and_file(R"(At line (\d{1,9}) of file ([^\n]{1,900}))");
  static const std::regex place(R"(^At (.+):(\d+)$)");
  if (has_text(log, "Fortran runtime error")) {
    append(found,
           messages_after_places(std::regex_replace(std::string(log), line_and_file, "At $2:$1"),
                                 place, in_fortran));
  }
  for (const Diagnostic& one : frames_under(log, heading, frame)) add_once(found, one);
  return found;
}

Diagnostics uninitialised_allocations(std::string_view log) {
  static const std::regex heading("(Uninitialised value was created by a heap allocation)");
  static const std::regex frame(R"((?:at|by) 0x\w+: .* \((.+):(\d{1,9})\)$)");
  Diagnostics found = frames_under(log, heading, frame);
  for (Diagnostic& one : found) one.message = "memory from here is read before it has a value";
  return found;
}

Diagnostics bare_declarations(const fs::path& file, std::string_view source) {
  static const std::regex declaration(
      R"(^\s+(?!return|delete|goto|else|throw|using|typedef|static|extern|case|do\b))"
      R"((?:(?:struct|unsigned|signed|long|volatile)\s+)*[\w:]+(?:<[^;]*>)?[\s*]+(\w[^(]*;))");
  static const std::regex declarator(R"((?:^|,)[\s*]*([A-Za-z_]\w*)\s*(?:\[[^\]]*\]\s*)*(?=[,;]))");
  static const std::regex opens_a_type(
      R"(^\s*(typedef\s+)?(struct|union|class)\b[^;(=]*$|^\s*(typedef\s+)?(struct|union|class)\b[^}=(]*\{[^}]*$)");
  Diagnostics found;
  int number = 0;
  bool in_type = false;
  for (const std::string& line : short_lines(source)) {
    ++number;
    in_type = std::regex_search(line, opens_a_type) || (in_type && !has_text(line, "}"));
    std::smatch match;
    if (in_type || !std::regex_search(line, match, declaration)) continue;
    const std::string list = match[1];
    for (std::sregex_iterator name(list.begin(), list.end(), declarator), end; name != end;
         ++name) {
      found.push_back({file, number, read_too_early(name->str(1)), name->str(1)});
    }
  }
  return found;
}

std::string with_initialiser(const std::string& line, const std::string& variable) {
  const std::regex declarator(R"(\b)" + variable + R"(\b((?:\s*\[[^\]]*\])*)(?=\s*[,;]))");
  std::smatch match;
  if (line.size() > 1000 || !std::regex_search(line, match, declarator)) return line;
  static const std::regex number_type(
      R"(\b(float|double|int|long|short|unsigned|char|bool|\w+_t)\s)");
  const bool scalar = match.length(1) == 0 && std::regex_search(match.prefix().str(), number_type);
  return match.prefix().str() + match.str() + (scalar ? " = 0" : " = {0}") + match.suffix().str();
}

}  // namespace fpmatrix::explain
