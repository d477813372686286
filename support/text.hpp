#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace fpmatrix {

using Strings = std::vector<std::string>;

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <class Item>
void append(std::vector<Item>& to, const std::vector<Item>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

inline bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Splits the text at newlines. A final newline does not add an empty line.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
std::string lower_case(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// Returns a command line that a POSIX shell splits back into exactly these words.
std::string shell_join(const Strings& words);
/// Splits at blanks, honouring quotes and backslashes. Nothing is expanded.
Strings shell_split(std::string_view line);

/// Returns the message "unknown WHAT 'name'". It suggests a similar known name, or else lists them
/// all.
std::string unknown_name(std::string_view what, std::string_view name, const Strings& known);
/// Returns the count and the noun, as in "1 variant" or "2 variants".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace fpmatrix
