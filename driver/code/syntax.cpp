#include "driver/code/syntax.hpp"

#include <charconv>

namespace fpmatrix::code {
namespace {

bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
}

}  // namespace

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view take_word(std::string_view& text) {
  std::size_t start = 0;
  while (start < text.size() && is_blank(text[start])) ++start;
  std::size_t end = start;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(start, end - start);
  while (end < text.size() && is_blank(text[end])) ++end;
  text.remove_prefix(end);
  return word;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::int64_t leading_number(std::string_view text, int base) {
  take_prefix(text, "+");
  const bool negative = take_prefix(text, "-");
  if (take_prefix(text, "0x")) base = 16;
  std::uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value, base);
  return static_cast<std::int64_t>(negative ? 0 - value : value);
}

std::string single_spaced(std::string_view text) {
  std::string result(take_word(text));
  while (!text.empty()) (result += ' ') += take_word(text);
  return result;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return text.starts_with(prefix); });
}

Words split_operands(std::string_view text) {
  Words operands;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
    if (letter == ',' && depth == 0) {
      operands.push_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  if (start < text.size()) operands.push_back(trim(text.substr(start)));
  return operands;
}

Words operands_of(const Instruction& instruction) {
  std::string_view text = instruction.text;
  while (!text.empty() && take_word(text) != instruction.mnemonic) {
  }
  return split_operands(text);
}

Words members_of(std::string_view operand) {
  if (take_prefix(operand, "{") && take_suffix(operand, "}") && !operand.empty())
    return split_operands(operand);
  return split(operand, '|');
}

std::string_view guard_of(const Instruction& instruction) {
  std::string_view text = instruction.text;
  return take_prefix(text, "@") ? take_word(text) : std::string_view();
}

bool has_modifier(std::string_view mnemonic, std::string_view modifier) {
  take_until(mnemonic, '.');
  while (!mnemonic.empty()) {
    if (take_until(mnemonic, '.') == modifier) return true;
  }
  return false;
}

std::string_view opcode_of(std::string_view mnemonic) {
  return take_until(mnemonic, '.');
}

}  // namespace fpmatrix::code
