#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

// Symbolic values. Registers and memory hold 32-bit words, so that moves, shuffles and stack
// traffic need no types; arithmetic reads its operands out of words and writes words back.
namespace fpmatrix::code {

enum class TermFormat : std::uint8_t { none, half, bfloat16, single, binary64, extended };

TermFormat format_of_bits(int bits);
int words_in(TermFormat format);
int bytes_in(TermFormat format);

enum class TermKind : std::uint8_t {
  // Words.
  unknown,    ///< `number` distinguishes one unknown from another.
  opaque,     ///< `name` applied to the operands.
  linear,     ///< `number` plus the operands times their `factors`, modulo 2^32.
  parameter,  ///< An integer or a pointer.
  argument,   ///< A word of a vector register, on entry.
  symbol,     ///< The address of `name`.
  frame,      ///< The address of the stack.
  memory,     ///< The word at an address, in one version of that memory.
  part,       ///< Word `number` of a value in `format`.
  flipped,    ///< The operand with its top bit inverted.
  cleared,    ///< The operand with its top bit cleared.
  phi,        ///< One of several words, where paths merge in block `number`.
  // Floating-point values. An operation rounds to `format`.
  constant,  ///< `name` holds the value in hexadecimal.
  element,   ///< Read from a memory, parameter or argument word.
  merged,    ///< Read from phi words.
  foreign,   ///< Read from words that form no known value.
  add,
  multiply,
  fused,
  divide,
  square_root,
  round,
  negate,
  absolute,
  call,  ///< The function or instruction `name`.
};

using TermId = int;
using TermIds = std::vector<TermId>;

struct Term {
  TermKind kind = TermKind::unknown;
  TermFormat format = TermFormat::none;
  TermIds operands;
  std::int64_t number = 0;
  std::string name;
  std::vector<std::int32_t> factors;
  bool flushes = false;
  bool may_fuse = false;
  bool operator==(const Term&) const = default;
};

/// An address split into parts. Two pointers with the same `index` are a known distance apart.
struct Pointer {
  TermId base = 0;   ///< The array, or `junk`.
  TermId index = 0;  ///< The address without its constant offset. It includes the base.
  int offset = 0;
};

/// Interns terms, so that equal ids mean equal values. A term is stored after its operands.
class Terms {
 public:
  /// A completely unknown word. Two uses of it need not be equal.
  static constexpr TermId junk = 0;

  Terms() { make({}); }
  TermId make(Term term);
  const Term& operator[](TermId id) const { return terms_[id]; }
  [[nodiscard]] int size() const { return static_cast<int>(terms_.size()); }

  TermId integer(std::int64_t value);
  [[nodiscard]] std::optional<std::int32_t> as_integer(TermId word) const;
  /// Returns a + b * factor.
  TermId sum(TermId a, TermId b, std::int64_t factor = 1);
  TermId plus(TermId a, std::int64_t value) { return value == 0 ? a : sum(a, integer(value)); }
  TermId product(TermId a, TermId b);
  /// `operation` is "and", "or" or "xor".
  TermId bitwise(const std::string& operation, TermId a, TermId b);
  Pointer pointer(TermId address);

  TermId constant(TermFormat format, long double value);
  [[nodiscard]] long double value_of(TermId constant) const;
  TermId negate(TermId value);
  TermId absolute(TermId value) {
    return make({TermKind::absolute, terms_[value].format, {value}});
  }
  /// Returns the value rounded to the format, or the value itself if the format holds it exactly.
  TermId round(TermFormat format, TermId value);
  TermId read(TermFormat format, std::span<const TermId> words);
  TermIds words_of(TermFormat format, TermId value);

 private:
  [[nodiscard]] Term as_linear(TermId word) const;
  [[nodiscard]] bool are_consecutive(TermKind kind, TermFormat format,
                                     std::span<const TermId> words);

  std::deque<Term> terms_;  ///< A deque, so that references stay valid.
  std::unordered_multimap<std::uint64_t, TermId> by_digest_;
};

/// Returns the shortest decimal that round-trips to the constant. It ends in "f" if it does so only
/// as a float.
std::string constant_text(TermFormat format, long double value);

inline std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  state = (state ^ (state >> 29) ^ 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15 + word;
  return (state ^ (state >> 32)) * 0xd6e8feb86659fd93;
}

}  // namespace fpmatrix::code
