#include "host_ref/linear/accumulator.hpp"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

#include "tests/unit/linear/mpfr_sum.hpp"

namespace fpmatrix::linear {
namespace {

using host_ref::f32;
using host_ref::f64;

/// Spread over some binades anywhere in the range, subnormals included, with a few zeros.
template <class T>
std::vector<T> scattered(std::mt19937_64& random, std::size_t count) {
  using Limits = std::numeric_limits<T>;
  const int lowest = Limits::min_exponent - Limits::digits;
  const int range = Limits::max_exponent - lowest;
  const int spread = std::min(1 << random() % 12, range - 1);
  const int first = random() % 2 == 0 ? std::max(-spread / 2, lowest)
                                      : lowest + static_cast<int>(random() % (range - spread));
  std::vector<T> values(count);
  for (T& value : values) {
    const T fraction = std::uniform_real_distribution<T>(-1, 1)(random);
    const int exponent = std::min<int>(first + random() % spread, Limits::max_exponent - 1);
    value = random() % 300 == 0 ? 0 : std::ldexp(fraction, exponent);
  }
  return values;
}

void expect_same_bits(const Accumulator& sum, const MpfrSum& oracle) {
  EXPECT_EQ(sum.rounded(f32), oracle.as_float());
  EXPECT_EQ(sum.rounded(f64), oracle.as_double());
  EXPECT_EQ(sum.rounded(host_ref::f80), oracle.as_f80());
}

template <class T>
void check_against_mpfr(bool products) {
  for (int seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const std::size_t count = 1 + random() % (seed % 2 == 0 ? 20 : 1500);
    const std::vector<T> x = scattered<T>(random, count);
    const std::vector<T> y = products ? scattered<T>(random, count) : std::vector<T>(count, 1);
    Accumulator sum;
    MpfrSum oracle;
    products ? sum.add_products(x.data(), y.data(), count) : sum.add(x.data(), count);
    for (std::size_t k = 0; k < count; ++k) oracle.add(x[k], y[k]);
    expect_same_bits(sum, oracle);

    // Taking all but the first term away again leaves any lost low bit in plain sight.
    Accumulator rest;
    for (std::size_t k = 1; k < count; ++k) rest.add_product(-x[k], y[k]);
    sum.add(rest);
    MpfrSum first;
    first.add(x[0], y[0]);
    expect_same_bits(sum, first);
  }
}

TEST(Accumulator, SumsOfFloatsMatchMpfr) {
  check_against_mpfr<float>(false);
}

TEST(Accumulator, SumsOfDoublesMatchMpfr) {
  check_against_mpfr<double>(false);
}

TEST(Accumulator, ProductsOfFloatsMatchMpfr) {
  check_against_mpfr<float>(true);
}

TEST(Accumulator, ProductsOfDoublesMatchMpfr) {
  check_against_mpfr<double>(true);
}

long double total_of(std::vector<double> terms, const host_ref::Format& format = f64) {
  terms.resize(16);  // Long enough for the vector path.
  Accumulator sum;
  sum.add(terms.data(), terms.size());
  return sum.rounded(format);
}

TEST(Accumulator, TiesGoToEvenUnlessAnyLowerBitIsSet) {
  EXPECT_EQ(total_of({1, 0x1p-53}), 1);
  EXPECT_EQ(total_of({1, 0x1p-53, 0x1p-1074}), 1 + 0x1p-52);
  EXPECT_EQ(total_of({1 + 0x1p-52, 0x1p-53}), 1 + 0x1p-51);
  EXPECT_EQ(total_of({-1, -0x1p-24, -0x1p-300}, f32), -1 - 0x1p-23);
  EXPECT_EQ(total_of({0x1p-150}, f32), 0);
  EXPECT_EQ(total_of({0x1p-150, 0x1p-400}, f32), 0x1p-149);
}

TEST(Accumulator, OnlyTheTotalCanOverflow) {
  EXPECT_EQ(total_of({DBL_MAX, DBL_MAX, -DBL_MAX}), DBL_MAX);
  EXPECT_EQ(total_of({DBL_MAX, 0x1p969}), DBL_MAX);
  EXPECT_EQ(total_of({DBL_MAX, 0x1p970}), INFINITY);
}

TEST(Accumulator, InfinitiesAndNansPropagate) {
  EXPECT_EQ(total_of({1, -INFINITY}), -INFINITY);
  EXPECT_TRUE(std::isnan(total_of({INFINITY, -INFINITY})));
  EXPECT_TRUE(std::isnan(total_of({NAN, 1})));
}

TEST(Accumulator, CarriesSurviveMoreThanTwoToTheThirtyTerms) {
  Accumulator sum;
  sum.add(-(2 - 0x1p-52));
  for (int doubling = 0; doubling < 60; ++doubling) sum.add(Accumulator(sum));
  EXPECT_EQ(sum.rounded(f64), -(2 - 0x1p-52) * 0x1p60);
}

}  // namespace
}  // namespace fpmatrix::linear
