#include "driver/code/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace fpmatrix::code {
namespace {

constexpr std::int32_t sign_bit = std::numeric_limits<std::int32_t>::min();

bool is_base(TermKind kind) {
  return kind >= TermKind::parameter && kind <= TermKind::frame;
}

long double decode_half(std::uint32_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const std::uint32_t fraction = bits & 1023;
  long double size =
      std::ldexp(exponent == 0 ? 2.0L * fraction : 1024.0L + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VALL : std::nanl("");
  return (bits & 0x8000) != 0 ? -size : size;
}

long double decode(TermFormat format, const std::array<std::uint32_t, 3>& words) {
  const std::uint64_t low = std::uint64_t{words[1]} << 32 | words[0];
  if (format == TermFormat::half) return decode_half(words[0]);
  if (format == TermFormat::bfloat16) return std::bit_cast<float>(words[0] << 16);
  if (format == TermFormat::single) return std::bit_cast<float>(words[0]);
  if (format == TermFormat::binary64) return std::bit_cast<double>(low);
  const int exponent = static_cast<int>(words[2] & 0x7fff);
  long double size = std::ldexp(static_cast<long double>(low), std::max(exponent, 1) - 16446);
  if (exponent == 0x7fff && low << 1 != 0) size = std::nanl("");
  return (words[2] & 0x8000) != 0 ? -size : size;
}

}  // namespace

TermFormat format_of_bits(int bits) {
  if (bits == 16) return TermFormat::half;
  return bits == 32 ? TermFormat::single : bits == 64 ? TermFormat::binary64 : TermFormat::extended;
}

int words_in(TermFormat format) {
  return format == TermFormat::extended ? 3 : format == TermFormat::binary64 ? 2 : 1;
}

int bytes_in(TermFormat format) {
  return format < TermFormat::single ? 2 : 4 * words_in(format);
}

std::string constant_text(TermFormat format, long double value) {
  if (format <= TermFormat::single && std::isfinite(value)) {
    const std::string text = fmt::format("{}", static_cast<float>(value));
    return text == fmt::format("{}", static_cast<double>(value)) ? text : text + "f";
  }
  if (static_cast<double>(value) == value) return fmt::format("{}", static_cast<double>(value));
  return fmt::format("{}", value);
}

TermId Terms::make(Term term) {
  std::uint64_t digest = mix(static_cast<int>(term.kind), term.number);
  for (const TermId operand : term.operands) digest = mix(digest, operand);
  for (const std::int32_t factor : term.factors) digest = mix(digest, factor);
  for (const char letter : term.name) digest = mix(digest, letter);
  for (auto [at, end] = by_digest_.equal_range(digest); at != end; ++at) {
    if (terms_[at->second] == term) return at->second;
  }
  by_digest_.emplace(digest, size());
  terms_.push_back(std::move(term));
  return size() - 1;
}

TermId Terms::integer(std::int64_t value) {
  return make({.kind = TermKind::linear, .number = static_cast<std::int32_t>(value)});
}

std::optional<std::int32_t> Terms::as_integer(TermId word) const {
  const Term& term = terms_[word];
  if (term.kind != TermKind::linear || !term.operands.empty()) return std::nullopt;
  return static_cast<std::int32_t>(term.number);
}

Term Terms::as_linear(TermId word) const {
  if (terms_[word].kind == TermKind::linear) return terms_[word];
  return {.kind = TermKind::linear, .operands = {word}, .factors = {1}};
}

TermId Terms::sum(TermId a, TermId b, std::int64_t factor) {
  if (a == junk || b == junk) return junk;
  std::map<TermId, std::int64_t> atoms;
  Term result{TermKind::linear};
  for (const auto& [word, times] : {std::pair(a, 1), std::pair(b, static_cast<int>(factor))}) {
    const Term side = as_linear(word);
    result.number = static_cast<std::int32_t>(result.number + side.number * times);
    for (std::size_t at = 0; at < side.operands.size(); ++at) {
      atoms[side.operands[at]] += std::int64_t{side.factors[at]} * times;
    }
  }
  for (const auto& [atom, times] : atoms) {
    if (static_cast<std::int32_t>(times) == 0) continue;
    result.operands.push_back(atom);
    result.factors.push_back(static_cast<std::int32_t>(times));
  }
  const bool bare = result.number == 0 && result.factors == std::vector<std::int32_t>{1};
  return bare ? result.operands[0] : make(std::move(result));
}

TermId Terms::product(TermId a, TermId b) {
  if (a == junk || b == junk) return junk;
  if (const auto factor = as_integer(b)) return sum(integer(0), a, *factor);
  if (as_integer(a)) return product(b, a);
  return make(
      {.kind = TermKind::opaque, .operands = {std::min(a, b), std::max(a, b)}, .name = "*"});
}

TermId Terms::bitwise(const std::string& operation, TermId a, TermId b) {
  if (as_integer(a) && !as_integer(b)) std::swap(a, b);
  const bool masks = operation == "and";
  if (const auto bits = as_integer(b)) {
    if (const auto other = as_integer(a)) {
      return integer(masks ? *other & *bits : operation == "or" ? *other | *bits : *other ^ *bits);
    }
    if (*bits == (masks ? -1 : 0)) return a;
    if (masks && *bits == 0) return b;
    if (masks && *bits == ~sign_bit) return make({.kind = TermKind::cleared, .operands = {a}});
    if (!masks && *bits == sign_bit) {
      const TermId positive = operation == "or" ? bitwise("and", a, integer(~sign_bit)) : a;
      return make({.kind = TermKind::flipped, .operands = {positive}});
    }
    // Compilers add to an index with "or" where its low bits are known to be clear.
    const Term index = as_linear(a);
    std::uint32_t factors = 0;
    for (const std::int32_t factor : index.factors) factors |= factor;
    const bool below = static_cast<std::uint32_t>(*bits) < (factors & (0 - factors));
    if (!masks && below && (index.number & *bits) == 0) return plus(a, *bits);
  }
  if (a == junk || b == junk) return junk;
  return make(
      {.kind = TermKind::opaque, .operands = {std::min(a, b), std::max(a, b)}, .name = operation});
}

Pointer Terms::pointer(TermId address) {
  if (const TermKind kind = terms_[address].kind; kind != TermKind::linear) {
    return {is_base(kind) ? address : junk, address, 0};
  }

  const Term& parts = terms_[address];
  // The rest of a huge offset stays in the index, so that sums of offsets cannot overflow.
  const auto offset = static_cast<int>(parts.number % (1 << 30));
  Pointer result{junk, plus(address, -offset), offset};
  int candidates = 0;
  for (std::size_t at = 0; at < parts.operands.size(); ++at) {
    if (parts.factors[at] == 1 && is_base(terms_[parts.operands[at]].kind)) {
      result.base = ++candidates == 1 ? parts.operands[at] : junk;
    }
  }
  return result;
}

TermId Terms::constant(TermFormat format, long double value) {
  return make({.kind = TermKind::constant, .format = format, .name = fmt::format("{:a}", value)});
}

long double Terms::value_of(TermId constant) const {
  return std::strtold(terms_[constant].name.c_str(), nullptr);
}

TermId Terms::negate(TermId value) {
  const Term& term = terms_[value];
  if (term.kind == TermKind::negate) return term.operands[0];
  if (term.kind == TermKind::constant) return constant(term.format, -value_of(value));
  return make({TermKind::negate, term.format, {value}});
}

TermId Terms::round(TermFormat format, TermId value) {
  const Term& term = terms_[value];
  if (term.format == format || (term.format < format && format >= TermFormat::single)) return value;
  if (term.kind == TermKind::constant && format >= TermFormat::single) {
    const long double exact = value_of(value);
    return constant(format, format == TermFormat::single ? static_cast<float>(exact)
                                                         : static_cast<double>(exact));
  }
  return make({TermKind::round, format, {value}});
}

/// Returns whether the words are consecutive parts of one value, or are consecutive in memory.
bool Terms::are_consecutive(TermKind kind, TermFormat format, std::span<const TermId> words) {
  const Term& first = terms_[words[0]];
  if (first.kind != kind) return false;
  if (kind == TermKind::part && (first.format != format || first.number != 0)) return false;
  Term expected = first;
  for (const TermId word : words.subspan(1)) {
    if (kind == TermKind::memory) {
      expected.operands[0] = plus(expected.operands[0], 4);
    } else {
      ++expected.number;
    }
    if (terms_[word] != expected) return false;
  }
  return true;
}

TermId Terms::read(TermFormat format, std::span<const TermId> words) {
  words = words.first(words_in(format));
  if (are_consecutive(TermKind::part, format, words)) return terms_[words[0]].operands[0];
  if (are_consecutive(TermKind::memory, format, words) ||
      are_consecutive(TermKind::argument, format, words) ||
      are_consecutive(TermKind::parameter, format, words.first(1))) {
    return make({TermKind::element, format, {words[0]}});
  }
  TermIds all(words.begin(), words.end());
  const Term& top = terms_[all.back()];
  if ((top.kind == TermKind::flipped || top.kind == TermKind::cleared) &&
      (format == TermFormat::single || format == TermFormat::binary64)) {
    all.back() = top.operands[0];
    return top.kind == TermKind::flipped ? negate(read(format, all)) : absolute(read(format, all));
  }
  std::array<std::uint32_t, 3> bits{};
  std::size_t known = 0;
  for (; known < all.size() && as_integer(all[known]); ++known)
    bits[known] = *as_integer(all[known]);
  if (known == all.size()) return constant(format, decode(format, bits));
  const bool meets = std::any_of(all.begin(), all.end(),
                                 [&](TermId word) { return terms_[word].kind == TermKind::phi; });
  return make({meets ? TermKind::merged : TermKind::foreign, format, all});
}

TermIds Terms::words_of(TermFormat format, TermId value) {
  TermIds words;
  for (int at = 0; at < words_in(format); ++at)
    words.push_back(make({TermKind::part, format, {value}, at}));
  return words;
}

}  // namespace fpmatrix::code
