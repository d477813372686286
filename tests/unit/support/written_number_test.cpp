#include "support/written_number.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

namespace fpmatrix {
namespace {

TEST(WrittenNumber, ReadsBackWhatPrintfWrites) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const auto value = std::bit_cast<double>(random());
    if (std::isnan(value)) continue;
    for (const std::string& text : {fmt::format("{:.17g}", value), fmt::format("{:a}", value)}) {
      const WrittenNumber number = read_number(text).value();
      ASSERT_EQ(number.length, text.size()) << text;
      ASSERT_EQ(number.to_double(), value) << text;
    }
  }
}

TEST(WrittenNumber, EndsWhereTheNumberDoes) {
  for (const auto& [text, length] : {std::pair{"1.5e", 3U},
                                     {"-2D+3x", 5U},
                                     {"0xg", 1U},
                                     {"1.5+100", 3U},
                                     {"inf,", 3U},
                                     {"1,5", 1U}}) {
    EXPECT_EQ(read_number(text).value().length, length) << text;
  }
  for (const char* text : {"", "-", ".", "info", "nan_count", "e5"})
    EXPECT_FALSE(read_number(text)) << text;
}

TEST(WrittenNumber, KeepsHowItWasWritten) {
  const WrittenNumber number =
      read_number("0,0120-101", {.decimal_marks = ",", .has_bare_exponents = true}).value();
  EXPECT_EQ(number.digits(), "120");
  EXPECT_EQ(number.last_place(), -105);
  EXPECT_EQ(number.to_double(), 1.2e-103);
}

}  // namespace
}  // namespace fpmatrix
