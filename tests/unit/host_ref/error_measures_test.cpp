#include "host_ref/error_measures.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace fpmatrix::host_ref {
namespace {

ExactElement exactly(long double value, double residual = 0) {
  return {.rounded = value, .residual = residual, .ulp_exponent = -23};
}

TEST(Accuracy, MeasuresFromTheExactValueAndNotItsRounding) {
  const std::vector<ExactElement> exact = {exactly(1, 0.25), exactly(1, 0.25)};
  const std::vector<long double> values = {1, 1 + 0x1p-21};
  const Accuracy accuracy = measure_accuracy(f32, values, exact, {false});
  EXPECT_EQ(accuracy.max_ulp, 3.75);
  EXPECT_EQ(accuracy.mean_ulp, 2);
  EXPECT_EQ(accuracy.max_relative, 3.75 * 0x1p-23);
  EXPECT_NEAR(accuracy.min_digits, 6.35, 0.01);
  EXPECT_THAT(accuracy.histogram, testing::ElementsAre(1, 0, 0, 1, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(accuracy.worst, 1);
}

TEST(Accuracy, SpecialValuesAreClassesAndNotUlps) {
  const std::vector<ExactElement> exact = {exactly(0),        exactly(1),   exactly(1),
                                           exactly(INFINITY), exactly(NAN), exactly(INFINITY)};
  const std::vector<long double> values = {-0.0, NAN, INFINITY, -INFINITY, NAN, INFINITY};
  const Accuracy accuracy = measure_accuracy(f32, values, exact, {false});
  EXPECT_EQ(accuracy.classes.signed_zero, 1);
  EXPECT_EQ(accuracy.classes.nan, 1);
  EXPECT_EQ(accuracy.classes.infinity, 2);
  EXPECT_EQ(accuracy.max_ulp, 0);
  EXPECT_EQ(accuracy.worst, 1);
}

TEST(Difference, CountsElementsAndFlippedDecisionsApart) {
  const std::vector<long double> baseline = {1, 0, NAN, 1, 0, 1};
  const std::vector<long double> values = {1 + 0x1p-22, 0, NAN, 0, -0.0, 1};
  const Difference difference = measure_difference(f32, values, baseline, {false, true});
  EXPECT_EQ(difference.differing, 3);
  EXPECT_EQ(difference.max_ulp, 2);
  EXPECT_EQ(difference.flipped_decisions, 1);
  EXPECT_EQ(difference.classes.signed_zero, 1);
  EXPECT_EQ(difference.worst, 3);
}

}  // namespace
}  // namespace fpmatrix::host_ref
