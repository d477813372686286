#include "driver/numerics/arrays/decimal.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

namespace fpmatrix::arrays {
namespace {

Decimal parsed(std::string_view text) {
  return decimal_of(read_number(text).value());
}

TEST(Decimal, HoldsEveryDigitOfADouble) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isfinite(value)) continue;
    EXPECT_EQ(decimal_of(value).canonical_text(),
              parsed(fmt::format("{:.766e}", value)).canonical_text());
  }
  EXPECT_EQ(decimal_of(0.0).canonical_text(), "0");
}

TEST(Decimal, RoundsToNearestAndTiesEitherWay) {
  EXPECT_TRUE(parsed("0.9996").rounds_to(parsed("1"), -3));
  EXPECT_FALSE(parsed("0.9996").rounds_to(parsed("0.999"), -3));
  EXPECT_TRUE(parsed("0.250").rounds_to(parsed("0.2"), -1));
  EXPECT_TRUE(parsed("0.250").rounds_to(parsed("0.3"), -1));
  EXPECT_FALSE(parsed("0.2501").rounds_to(parsed("0.2"), -1));
  EXPECT_TRUE(parsed("0.06").rounds_to(parsed("0.1"), -1));
  EXPECT_TRUE(parsed("0.006").rounds_to(parsed("0"), -1));
}

}  // namespace
}  // namespace fpmatrix::arrays
