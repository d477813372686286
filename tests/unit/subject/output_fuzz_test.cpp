#include <gtest/gtest.h>

#include "driver/subject/program/comparison.hpp"
#include "tests/unit/mutation.hpp"

namespace fpmatrix::program {
namespace {

Mutator program_outputs() {
  return {{"step 1 x1=-1.5e-3,0x1.8p+1 (1.0D+02)\nstep 2 -nan +Inf info .5 7ms\nsum 1.0-2.0\n",
           "n  error\r\n1  0.12345678901234567890123\r\n2  9007199254740993\r\n\r\ndone"},
          {"\n", " ", "-", "+", ".", "e", "D", "p", "0x", "0", "nan", "inf", "e99999999999",
           "e-5000", "\x01"}};
}

/// Compares two outputs, and checks that what differs can be described.
Changes described_changes(const std::string& a, const std::string& b) {
  const Comparison comparison(program::Run{.streams = {a}}, {}, {});
  const program::Run other{.streams = {b}};
  Changes changes = comparison.changes(other);
  EXPECT_EQ(comparison.describe(other, places_of(changes)).empty(), changes.empty()) << b;
  return changes;
}

TEST(OutputFuzz, PaddingNeverMakesADifference) {
  program_outputs().run(500, [](const std::string& text) {
    EXPECT_TRUE(described_changes(text, text).empty());
    EXPECT_TRUE(
        described_changes(text, replace_all(replace_all(text, " ", "  "), "\n", " \n")).empty());
  });
}

TEST(OutputFuzz, TheOrderOfTheRunsDoesNotMatter) {
  Mutator mutator = program_outputs();
  mutator.run(300, [&](const std::string& text) {
    const std::string other = mutator.next();
    EXPECT_EQ(described_changes(text, other).empty(), described_changes(other, text).empty())
        << other;
  });
}

TEST(OutputFuzz, AChangedDigitIsNeverEqual) {
  Mutator mutator = program_outputs();
  mutator.run(500, [&](const std::string& text) {
    std::string number = std::to_string(1 + mutator.below(999));
    for (std::size_t more = mutator.below(40); more > 0; --more)
      number += std::to_string(mutator.below(10));
    number.insert(1 + mutator.below(number.size()), ".");
    std::string other = number;
    mutator.change_digit(other);
    const std::size_t at = mutator.below(text.size() + 1);
    const auto with = [&](const std::string& value) {
      return std::string(text).insert(at, " " + value + " ");
    };
    EXPECT_FALSE(described_changes(with(number), with(other)).empty()) << number << " " << other;
  });
}

}  // namespace
}  // namespace fpmatrix::program
