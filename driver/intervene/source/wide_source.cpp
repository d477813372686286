#include "driver/intervene/source/wide_source.hpp"

#include <regex>

#include "driver/code/reader.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::promotion {
namespace {

bool is_in_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Returns the length of the literal, number, name or single character that the text starts with.
std::size_t token_length(std::string_view text) {
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  const std::size_t digit = text[0] == '.' && text.size() > 1 ? 1 : 0;
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[digit])) != 0;
  const auto continues_number = [&] {
    return text[end] == '.' || text[end] == '\'' ||
           (contains(std::string_view("+-"), text[end]) &&
            contains(std::string_view("eEpP"), text[end - 1]));
  };
  while ((is_number || is_in_name(text[0])) && end < text.size() &&
         (is_in_name(text[end]) || (is_number && continues_number())))
    ++end;
  return end;
}

/// Returns the long double version of a maths function, or an empty string for any other name.
std::string wide_function(std::string_view name) {
  const auto has_wide_form = [](std::string_view stem) {
    return !stem.starts_with('_') && code::is_math_routine(stem) &&
           code::is_math_routine(std::string(stem) + "l");
  };
  if (!has_wide_form(name) && !(code::take_suffix(name, "f") && has_wide_form(name))) return "";
  return "__builtin_" + std::string(name) + "l";
}

std::string widened_line(std::string_view line) {
  static const std::regex real(
      R"((\d*\.\d*([eE][-+]?\d+)?|\d+[eE][-+]?\d+|0[xX].*[pP][-+]?\d+)[fF]?)");
  static const std::regex conversion(R"((%%)|(%[-+ #0-9.*]*)l?([aAeEfFgG]))");
  std::string wide;
  std::string_view before;
  while (!line.empty()) {
    const std::string token(line.substr(0, token_length(line)));
    const std::string_view original = line.substr(0, token.size());
    line.remove_prefix(token.size());
    const bool is_call =
        trim(line).starts_with('(') && !code::is_one_of(before, {".", ">", ":", "double", "float"});
    if (token == "float" || token == "double") {
      wide += before == "long" ? "double" : "long double";
    } else if (token[0] == '"') {
      auto rest = token.cbegin();
      for (std::sregex_iterator found(token.begin(), token.end(), conversion), end; found != end;
           ++found) {
        if ((*found)[1].matched) continue;
        wide.append(rest, (*found)[2].second) += "L";
        rest = (*found)[3].first;
      }
      wide.append(rest, token.cend());
    } else if (token != "." && token.size() < 100 && std::regex_match(token, real)) {
      wide += "((long double)" + token + ")";
    } else if (const std::string function = is_call ? wide_function(token) : "";
               !function.empty()) {
      wide += function;
    } else {
      wide += token;
    }
    if (!trim(original).empty()) before = original;
  }
  return wide;
}

}  // namespace

std::string in_long_double(std::string_view preprocessed,
                           const std::function<bool(const std::string& file)>& is_users) {
  std::string wide;
  bool is_in_users_file = false;
  for (const std::string_view line : split_lines(preprocessed)) {
    if (line.starts_with("# ")) {
      const std::size_t quote = line.find('"');
      is_in_users_file = is_users(std::string(line.substr(quote + 1, line.rfind('"') - quote - 1)));
    }
    if (!code::starts_with_any(line, {"#define", "#undef"}))
      wide += is_in_users_file && !line.starts_with('#') ? widened_line(line) : line;
    wide += '\n';
  }
  return wide;
}

}  // namespace fpmatrix::promotion
