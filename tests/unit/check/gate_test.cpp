#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "driver/check/advice.hpp"
#include "driver/check/fingerprint.hpp"

namespace fpmatrix::check {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Moves moves_of(const std::string& before, const std::string& after, const Budget& budget) {
  return find_moves({{"stdout", {before}}}, {{"stdout", {after}}}, budget);
}

TEST(Distance, IsTheGapBetweenBitPatternsHoweverTheyArePrinted) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const std::uint64_t gap = 1 + random() % 1000;
    // Subnormals, and just under a power of two.
    const std::uint64_t wide = i % 2 == 0 ? random() % 0x7fe0000000000000 >> (i % 4 * 8)
                                          : ((1 + random() % 2000) << 52) - gap / 2;
    const auto narrow = static_cast<std::uint32_t>(random() % 0x7f000000);
    const auto x = std::bit_cast<double>(wide), y = std::bit_cast<double>(wide + gap);
    const auto u = std::bit_cast<float>(narrow),
               v = std::bit_cast<float>(narrow + std::uint32_t(gap));
    EXPECT_EQ(distance(fmt::format("{:.16e}", x), fmt::format("{:a}", y), host_ref::f64)->ulps,
              gap);
    EXPECT_EQ(distance(fmt::format("{:.8e}", u), fmt::format("{:.16e}", v), host_ref::f32)->ulps,
              gap);
  }
  EXPECT_EQ(distance("-0x1p-1074", "0x1p-1074", host_ref::f64)->ulps, 2);
  EXPECT_EQ(distance("1.0D+00", "1.0000000000000002D+00", host_ref::f64)->ulps, 1);
}

TEST(Distance, IsNotCountedInAFormatThatCannotHoldTheNumbers) {
  EXPECT_EQ(distance("0.10000000000000001", "0.10000000000000002", host_ref::f32)->format, "f64");
  EXPECT_EQ(distance("0x1p0", "0x1.0000000000000002p0", host_ref::f64)->format, "f80");
}

TEST(Moves, ABudgetCoversRoundingAlone) {
  const Budget wide{1e18};
  EXPECT_EQ(moves_of("1", "1.0000000000000004", {2}).tolerated, 1);
  EXPECT_EQ(moves_of("1", "1.0000000000000007", {2}).count, 1);
  EXPECT_EQ(moves_of("12 iterations", "13 iterations", wide).count, 1);
  EXPECT_EQ(moves_of("1.5", "nan", wide).count, 1);
  EXPECT_EQ(moves_of("1.7976931348623157e308", "inf", wide).count, 1);
  EXPECT_EQ(moves_of("1.5 PASS", "1.5 FAIL", wide).count, 1);
  EXPECT_EQ(moves_of("0.0", "-0.0", {1}).count, 0);
  EXPECT_EQ(moves_of("0.0", "-0.0", {}).count, 1);
  EXPECT_EQ(moves_of("nan  1.50", "-nan 1.5", {}).count, 0);
}

TEST(Moves, AMaskHidesOneNumber) {
  EXPECT_EQ(moves_of("took <masked> s for 1.5", "took   12.5 s for 1.5", {}).count, 0);
  EXPECT_EQ(moves_of("took <masked> s for 1.5", "took 12.5 s for 1.6", {}).count, 1);
}

TEST(Advice, TellsWhenPrintingOrTheFormatIsInTheWay) {
  const Budget budget{4};
  const auto advice = [&](const std::string& before, const std::string& after) {
    return advice_on_moves(moves_of(before, after, budget), budget);
  };
  EXPECT_THAT(advice("1.23456789012345", "1.23456789012346"),
              ElementsAre(HasSubstr("too few digits")));
  EXPECT_THAT(advice("0.100000001", "0.100000009"), ElementsAre(HasSubstr("--precision f32")));
  EXPECT_THAT(advice("1.2345678901234567", "1.3345678901234567"), ElementsAre());
}

TEST(Hunks, TurnOneTextIntoTheOtherWithTheFewestLines) {
  std::mt19937 random(2);
  const auto draw = [&] {
    std::vector<std::string_view> lines(random() % 12);
    for (auto& line : lines) line = std::string_view("abc").substr(random() % 3, 1);
    return lines;
  };
  for (int i = 0; i < 2000; ++i) {
    const auto old = draw(), now = draw();
    auto undone = now;
    std::size_t kept = now.size();
    const std::vector<TextHunk> hunks = find_hunks(old, now);
    for (auto hunk = hunks.rbegin(); hunk != hunks.rend(); ++hunk) {
      undone.insert(undone.erase(undone.begin() + hunk->begin, undone.begin() + hunk->end),
                    old.begin() + hunk->old_begin, old.begin() + hunk->old_end);
      kept -= hunk->end - hunk->begin;
    }
    ASSERT_EQ(undone, old);
    std::vector common(old.size() + 1, std::vector<std::size_t>(now.size() + 1));
    for (std::size_t a = 0; a < old.size(); ++a) {
      for (std::size_t b = 0; b < now.size(); ++b) {
        common[a + 1][b + 1] =
            old[a] == now[b] ? common[a][b] + 1 : std::max(common[a][b + 1], common[a + 1][b]);
      }
    }
    ASSERT_EQ(kept, common.back().back());
  }
}

}  // namespace
}  // namespace fpmatrix::check
