#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "driver/code/listing.hpp"
#include "support/text.hpp"

// Parsing helpers for x86, PTX and SASS.
namespace fpmatrix::code {

using Words = std::vector<std::string_view>;

/// Removes and returns the text up to the first separator, which is dropped.
std::string_view take_until(std::string_view& text, char separator);
/// Removes and returns the first blank-separated word.
std::string_view take_word(std::string_view& text);
bool take_prefix(std::string_view& text, std::string_view prefix);
bool take_suffix(std::string_view& text, std::string_view suffix);
/// Returns the number that the text starts with, or 0. It may have a sign; "0x" overrides `base`.
std::int64_t leading_number(std::string_view text, int base = 10);
/// Returns the text with each run of white space replaced by one space.
std::string single_spaced(std::string_view text);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return contains(words, word);
}
bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);

/// Splits at the commas that no bracket encloses.
Words split_operands(std::string_view text);
Words operands_of(const Instruction& instruction);
/// Returns the registers of "{%f1, %f2}" or "%r1|%p1", or else the operand itself.
Words members_of(std::string_view operand);
/// Returns the predicate of a PTX or SASS instruction, such as "!P0". It is empty if there is none.
std::string_view guard_of(const Instruction& instruction);
/// Returns whether a dotted mnemonic has this modifier, such as "ftz" in "mul.ftz.f32".
bool has_modifier(std::string_view mnemonic, std::string_view modifier);
/// Returns the first part of a dotted mnemonic: "mul" for "mul.ftz.f32".
std::string_view opcode_of(std::string_view mnemonic);

}  // namespace fpmatrix::code
