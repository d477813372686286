#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <random>
#include <string>

#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix {

/// Makes seeded random edits of a parser's sample inputs.
class Mutator {
 public:
  /// `fragments` are pieces of the parser's syntax, which edits insert.
  Mutator(Strings samples, Strings fragments)
      : samples_(std::move(samples)), fragments_(std::move(fragments)) {}

  /// Returns a number from 0 to `limit` - 1.
  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// Returns a sample with one to four edits.
  std::string next() {
    std::string text = pick(samples_);
    for (std::size_t edits = 1 + below(4); edits > 0; --edits) edit(text);
    return text;
  }

  /// Changes one digit. Returns false if the text has none.
  bool change_digit(std::string& text) {
    std::size_t at = text.find_first_of("0123456789", below(text.size() + 1));
    if (at == std::string::npos) at = text.find_first_of("0123456789");
    if (at == std::string::npos) return false;
    text[at] = static_cast<char>('0' + (text[at] - '0' + 1 + below(9)) % 10);
    return true;
  }

  /// Calls `check` on `count` mutated samples, and stops at the first failure. Any exception is a
  /// failure. For a longer search, FPMATRIX_FUZZ_FACTOR multiplies the count.
  template <class Check>
  void run(long count, Check check) {
    if (const char* factor = std::getenv("FPMATRIX_FUZZ_FACTOR")) count *= std::stol(factor);
    for (; count > 0 && !testing::Test::HasFailure(); --count) {
      const std::string text = next();
      SCOPED_TRACE(testing::PrintToString(text));
      EXPECT_NO_THROW(check(text));
    }
  }

 private:
  const std::string& pick(const Strings& choices) { return choices[below(choices.size())]; }

  void edit(std::string& text) {
    const std::size_t at = below(text.size() + 1);
    const std::size_t length = 1 + below(12);
    const std::string& other = pick(samples_);
    switch (below(8)) {
      case 0:
        text.erase(at, length);
        break;
      case 1:
        text.replace(at, 1, 1, static_cast<char>(below(256)));
        break;
      case 2:
        text.insert(at, other.substr(below(other.size()), 4 * length));
        break;
      case 3:
        text.resize(std::max(at, below(text.size() + 1)));
        break;
      case 4:
        text.replace(at, length / 2, pick(fragments_));
        break;
      case 5:
        change_digit(text);
        break;
      default:
        text.insert(at, pick(fragments_));
    }
  }

  Strings samples_;
  Strings fragments_;
  std::mt19937_64 random_{1};
};

/// Returns the result of `parse`, or nothing if it refuses its input with an Error.
template <class Parse>
auto unless_refused(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace fpmatrix
