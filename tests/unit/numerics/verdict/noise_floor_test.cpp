#include "driver/numerics/noise/noise_floor.hpp"

#include <gmock/gmock.h>

#include <random>

namespace fpmatrix::noise {
namespace {

NoiseFloor floor_of(double value, double last_digit, const std::vector<double>& distances) {
  NoiseFloor floor(value, last_digit);
  for (const double distance : distances) floor.add(distance);
  return floor;
}

TEST(NoiseFloor, LeavesAGapBetweenTheTwoVerdicts) {
  const NoiseFloor floor = floor_of(2, 1e-16, {1e-12, 1e-12, 1e-12});
  EXPECT_EQ(floor.judge(4e-12), RoundingVerdict::within);
  EXPECT_EQ(floor.judge(10e-12), RoundingVerdict::unknown);
  EXPECT_EQ(floor.judge(30e-12), RoundingVerdict::beyond);
  EXPECT_EQ(floor.trusted_digits(), 12);
}

TEST(NoiseFloor, DoesNotJudgeOneUnitOfAShortNumber) {
  const NoiseFloor floor = floor_of(2, 1e-6, {0, 0, 0});
  EXPECT_EQ(floor.judge(1e-6), RoundingVerdict::unknown);
  EXPECT_EQ(floor.judge(2e-6), RoundingVerdict::beyond);
}

TEST(NoiseFloor, DoesNotLetAFlippedDecisionHideABug) {
  const NoiseFloor floor = floor_of(60, 1e-15, {1e-14, 25, 1e-14, 2e-14});
  EXPECT_EQ(floor.judge(25), RoundingVerdict::within);
  EXPECT_EQ(floor.judge(2e-14), RoundingVerdict::within);
  EXPECT_EQ(floor.judge(1e-8), RoundingVerdict::unknown);
}

TEST(NoiseFloor, GivesAToleranceThatPassesRoundingAndFailsABug) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> exponent(-15, 2);
  for (int trial = 0; trial < 1000; ++trial) {
    const double value = -std::pow(10, exponent(random));
    const double noise = -value * std::pow(10, exponent(random));
    const Tolerance tolerance = floor_of(value, 1e-40, {noise, noise}).tolerance();
    const double allowed = tolerance.amount * (tolerance.is_relative ? -value : 1);
    EXPECT_GE(allowed, 0.999 * within_spreads * noise);
    EXPECT_LT(allowed, beyond_spreads * noise);
    EXPECT_TRUE(!tolerance.is_relative || tolerance.amount <= 0.011);
  }
}

}  // namespace
}  // namespace fpmatrix::noise
