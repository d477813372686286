#include "driver/intervene/source/fortran/fortran_statements.hpp"

#include <fmt/format.h>

#include <cctype>

namespace fpmatrix::fortran {
namespace {

constexpr std::size_t unlimited_columns = 10'000;

bool is_digit(char c) {
  return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

/// Updates `quote`, which is the open quotation mark or 0, for the next character.
void follow_quotes(char c, char& quote) {
  if (c == quote) {
    quote = 0;
  } else if (quote == 0 && (c == '\'' || c == '"')) {
    quote = c;
  }
}

std::string_view without_comment(std::string_view code, char& quote) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '!' && quote == 0) return code.substr(0, at);
    follow_quotes(code[at], quote);
  }
  return code;
}

/// The label and the code of a fixed-form line. A tab may replace the first columns.
struct FixedLine {
  FixedLine(std::string_view line, std::size_t columns) {
    const std::size_t tab = line.substr(0, 6).find('\t');
    label = line.substr(0, std::min<std::size_t>(tab, 5));
    const std::size_t mark = tab == std::string_view::npos ? 5 : tab + 1;
    const char c = mark < line.size() ? line[mark] : ' ';
    continues = c != ' ' && c != '0' && (tab == std::string_view::npos || is_digit(c));
    const std::size_t start = tab == std::string_view::npos || continues ? mark + 1 : mark;
    code = line.substr(std::min(start, line.size()), columns - 6);
  }

  std::string_view label;
  std::string_view code;
  bool continues;
};

bool is_comment(std::string_view line, const SourceForm& form) {
  const std::string_view code = trim(form.is_fixed ? line.substr(0, form.columns) : line);
  if (code.empty()) return true;
  if (!form.is_fixed) return code[0] == '!';
  return contains(std::string_view("cCdD*"), line[0]) || (code[0] == '!' && line.find('!') != 5);
}

/// Appends a fixed-form line's code to `text`, and updates the open quotation mark in `quote`.
void add_fixed_code(std::string_view line, const SourceForm& form, char& quote, std::string& text) {
  const bool starts_in_quotes = quote != 0;
  std::string_view code = without_comment(line, quote);
  if (!starts_in_quotes) {
    // A name or an operator may be split between two lines.
    text = trim(text);
    const std::size_t blanks = std::min(code.find_first_not_of(" \t"), code.size());
    const bool parts_words = blanks < code.size() && is_name_character(code[blanks]) &&
                             !text.empty() && is_name_character(text.back()) &&
                             (blanks > 0 || std::all_of(text.begin(), text.end(), is_digit));
    if (parts_words) text += ' ';
    code.remove_prefix(blanks);
  }
  text += code;
  // A short line is padded with blanks, which count within quotes.
  if (quote != 0 && form.columns != unlimited_columns) {
    text.append(form.columns - 6 - line.size(), ' ');
  }
}

/// Appends a free-form line's code to `text`, and updates `quote`. Returns whether the statement
/// continues on the next line.
bool add_free_code(std::string_view line, bool continues, char& quote, std::string& text) {
  if (continues) {
    line.remove_prefix(line.find_first_not_of(" \t"));
    if (line.starts_with('&')) {
      line.remove_prefix(1);
    } else if (quote == 0) {
      text += ' ';
    }
  }
  const std::string_view code = without_comment(line, quote);
  const bool is_open = trim(code).ends_with('&');
  text += is_open ? code.substr(0, code.rfind('&')) : code;
  return is_open;
}

/// Returns whether a comment starts with "!$" and is not a directive. OpenMP compiles it as code.
bool is_conditional_code(std::string_view comment) {
  comment = trim(comment);
  return comment.size() > 2 && comment[1] == '$' && (comment[2] == ' ' || comment[2] == '&');
}

/// Returns the length of an operator such as ".and." at the start of the text, or 0.
std::size_t dotted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && std::isalpha(static_cast<unsigned char>(text[end])) != 0) ++end;
  return text[0] == '.' && end > 1 && end < text.size() && text[end] == '.' ? end + 1 : 0;
}

std::size_t number_length(std::string_view text) {
  std::size_t end = 0;
  const auto skip_digits = [&] {
    while (end < text.size() && is_digit(text[end])) ++end;
  };
  skip_digits();
  const auto is_at = [&](std::size_t at, std::string_view characters) {
    return at < text.size() && contains(characters, text[at]);
  };
  // Fixed form allows blanks in a number, as in "0.123 456 D-3". They are skipped only after the
  // decimal point, where they are unambiguous.
  const bool has_point = is_at(end, ".") && dotted_length(text.substr(end)) == 0;
  const auto next_from = [&](std::size_t at) {
    return has_point ? std::min(text.find_first_not_of(' ', at), text.size()) : at;
  };
  if (has_point) ++end;
  while (is_at(next_from(end), "0123456789")) end = next_from(end) + 1;
  if (is_at(next_from(end), "eEdDqQ")) {
    std::size_t digits = next_from(next_from(end) + 1);
    if (is_at(digits, "+-")) digits = next_from(digits + 1);
    if (is_at(digits, "0123456789")) end = digits, skip_digits();
  }
  if (end < text.size() && text[end] == '_') {
    while (end < text.size() && is_name_character(text[end])) ++end;
  }
  return end;
}

std::pair<Token::Kind, std::size_t> next_token(std::string_view text) {
  const char c = text[0];
  if (is_digit(c) || (c == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {Token::Kind::number, number_length(text)};
  }
  if (is_name_character(c)) {
    return {Token::Kind::name,
            std::find_if_not(text.begin(), text.end(), is_name_character) - text.begin()};
  }
  if (c == '\'' || c == '"') {
    // A doubled quotation mark is read as two adjacent strings.
    return {Token::Kind::text, std::min(text.find(c, 1), text.size() - 1) + 1};
  }
  if (const std::size_t length = dotted_length(text)) return {Token::Kind::symbol, length};
  const bool is_pair =
      contains(Strings{"**", "//", "==", "/=", "<=", ">=", "=>", "::"}, text.substr(0, 2));
  return {Token::Kind::symbol, is_pair ? 2 : 1};
}

}  // namespace

SourceForm source_form(const fs::path& file, const Strings& flags) {
  const std::string length_flag = "-ffixed-line-length-";
  SourceForm form{
      contains(Strings{".f", ".for", ".ftn", ".fpp"}, lower_case(file.extension().string()))};
  for (const std::string& flag : flags) {
    if (flag == "-ffixed-form" || flag == "-ffree-form") form.is_fixed = flag == "-ffixed-form";
    if (!flag.starts_with(length_flag)) continue;
    const int columns = std::atoi(flag.c_str() + length_flag.size());
    form.columns = columns > 6 ? columns : unlimited_columns;
  }
  return form;
}

std::vector<LogicalLine> logical_lines(std::string_view source, const SourceForm& form) {
  std::vector<LogicalLine> lines;
  bool is_open = false;
  bool after_directive = false;
  bool in_directive = false;
  char quote = 0;
  int number = 0;
  for (std::string_view line : split_lines(source)) {
    ++number;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (in_directive || line.starts_with('#')) {
      after_directive = true;
      in_directive = line.ends_with('\\');
      continue;
    }
    if (is_comment(line, form)) {
      after_directive |= is_conditional_code(line);
      continue;
    }
    std::string label;
    if (form.is_fixed) {
      const FixedLine fixed(line, form.columns);
      is_open = fixed.continues && !lines.empty();
      label = replace_all(std::string(fixed.label), " ", "");
      line = fixed.code;
    }
    if (is_open) {
      lines.back().has_directive |= after_directive;
    } else {
      lines.push_back({number, number, label});
      quote = 0;
    }
    after_directive = false;
    lines.back().last = number;
    if (form.is_fixed) {
      add_fixed_code(line, form, quote, lines.back().text);
    } else {
      is_open = add_free_code(line, is_open, quote, lines.back().text);
    }
  }
  return lines;
}

std::string physical_lines(std::string_view text, const SourceForm& form,
                           const std::string& marker) {
  const std::size_t width = form.is_fixed ? form.columns - 6 : 100;
  text = trim(text);
  std::string start;
  if (form.is_fixed) {
    const std::size_t digits = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
    start = fmt::format("{:<6}", text.substr(0, digits));
    text.remove_prefix(digits);
  }
  std::string lines;
  char quote = 0;
  while (text.size() > width) {
    // Break after a comma if possible, because the preprocessor would miss a split macro name.
    std::size_t length = width;
    char inside = quote;
    for (std::size_t at = 0; at < width; ++at) {
      follow_quotes(text[at], inside);
      if (inside == 0 && text[at] == ',') length = at + 1;
    }
    for (const char c : text.substr(0, length)) follow_quotes(c, quote);
    lines +=
        fmt::format("{}{}{}{}\n", marker, start, text.substr(0, length), form.is_fixed ? "" : "&");
    start = form.is_fixed ? "     &" : "&";
    text.remove_prefix(length);
  }
  return lines + fmt::format("{}{}{}\n", marker, start, text);
}

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  while (!(text = trim(text)).empty()) {
    const auto [kind, length] = next_token(text);
    tokens.push_back(
        {kind, std::string(text.substr(0, length)), lower_case(text.substr(0, length))});
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace fpmatrix::fortran
