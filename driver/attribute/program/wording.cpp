#include "driver/attribute/program/wording.hpp"

#include <fmt/format.h>

namespace fpmatrix::explain {

std::string where(const program::OutputDifference& difference) {
  if (const std::string& element = difference.element; !element.empty())
    return difference.stream + (element.starts_with('[') ? "" : ":") + printable(element, 60);
  const int line = difference.place.line;
  return line > 0 ? fmt::format("{}:{}", difference.stream, line) : difference.stream;
}

std::string printable(std::string_view text, std::size_t longest) {
  std::string safe(text.substr(0, longest));
  for (char& c : safe) {
    if (static_cast<unsigned char>(c) < ' ' && c != '\t') c = '?';
  }
  return text.size() > longest ? safe + "..." : safe;
}

std::string first_of(const Strings& names, std::size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return fmt::format("{}, and {} more", fmt::join(names.begin(), names.begin() + most, ", "),
                     names.size() - most);
}

std::string as_many_as_fit(const Strings& names, std::size_t width) {
  std::size_t shown = std::min(names.size(), width);
  while (shown > 1 && first_of(names, shown).size() > width) --shown;
  return first_of(names, shown);
}

std::string first_error(std::string_view log) {
  for (const std::string_view line : split_lines(log)) {
    if (has_text(lower_case(line), "error") || has_text(line, "undefined"))
      return printable(trim(line));
  }
  return printable(trim(log.substr(0, log.find('\n'))));
}

std::string differences_sentence(const Outputs& differences) {
  const bool is_one = differences.count == 1;
  std::string text = counted(differences.count, "output") + (is_one ? " differs" : " differ");
  const auto worst = std::max_element(
      differences.worst.begin(), differences.worst.end(),
      [](const auto& one, const auto& other) { return one.relative < other.relative; });
  if (worst == differences.worst.end() || !worst->relative) return text;
  return text + fmt::format(", {}by a relative {:.1e}{} at {}", is_one ? "" : "the worst number ",
                            *worst->relative, worst->ulps.empty() ? "" : " (" + worst->ulps + ")",
                            where(*worst));
}

std::string edit_sentence(char side, const Strings& added, const Strings& dropped) {
  Strings parts;
  if (!added.empty()) parts.push_back(fmt::format("add {} to {}", shell_join(added), side));
  if (!dropped.empty()) parts.push_back(fmt::format("take {} off {}", join(dropped, " "), side));
  return join(parts, " and ");
}

std::string assignment_text(const std::string& name, const std::string& value) {
  return name + "=" + shell_join({value});
}

std::string settings_sentence(char side, const RunSettings& settings) {
  Strings set;
  Strings unset;
  for (const auto& [name, value] : settings.variables)
    value ? set.push_back(assignment_text(name, *value)) : unset.push_back(name);
  Strings parts;
  if (!set.empty()) parts.push_back(fmt::format("give {} {}", side, join(set, " ")));
  if (!unset.empty()) parts.push_back(edit_sentence(side, {}, unset));
  if (const auto& launcher = settings.launcher) {
    parts.push_back(fmt::format(
        "run {} {}", side,
        launcher->empty() ? "without its own launcher" : "behind " + shell_join(*launcher)));
  }
  return printable(join(parts, " and "), SIZE_MAX);
}

std::string side_text(const program::Build& build, const program::Launch& launch) {
  Strings words;
  for (const auto& [name, value] : launch.variables) words.push_back(assignment_text(name, value));
  words.push_back(launch.command.empty() ? build.text() : launch.command);
  return join(words, " ");
}

std::string call_sentence(const LibraryCall& call) {
  const auto name_of = [&](std::size_t side) {
    return call.sides[0] == "a" ? std::string(1, "AB"[side]) : "the " + call.sides[side];
  };
  const char* in = call.sides[0] == "a" ? "in" : "on";
  std::string text =
      fmt::format("{}({}) is {} {} {} and {} {} {}", call.function, join(call.arguments, ", "),
                  call.results[0], in, name_of(0), call.results[1], in, name_of(1));
  for (const std::size_t side : {0, 1}) {
    if (call.results[side] == call.correctly_rounded)
      return text + fmt::format("; {}'s is correctly rounded", name_of(side));
  }
  return call.correctly_rounded.empty()
             ? text
             : text + "; correctly rounded, it is " + call.correctly_rounded;
}

std::string fix_sentence(const Fix& fix) {
  Strings steps;
  if (!fix.flags.empty() || !fix.drop.empty())
    steps.push_back(edit_sentence('B', fix.flags, fix.drop));
  if (!fix.link_flags.empty()) {
    steps.push_back(fmt::format("add {} to B when linking", shell_join(fix.link_flags)));
  }
  if (!fix.settings.empty()) steps.push_back(settings_sentence('B', fix.settings));
  return join(steps, " and ");
}

}  // namespace fpmatrix::explain
