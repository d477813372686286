#include "host_ref/linear/product.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "host_ref/format.hpp"
#include "support/error.hpp"
#include "tests/unit/linear/mpfr_sum.hpp"

namespace fpmatrix::linear {
namespace {

template <class T>
std::vector<T> normal_values(std::size_t count, int seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = std::normal_distribution<T>()(random);
  return values;
}

void expect_exact(const Product& product, int jobs) {
  const std::vector<ExactOutput> exact = evaluate(product, jobs);
  for (std::size_t output = 0; output < exact.size(); ++output) {
    const auto [row, column, part] = product.place_of(output);
    MpfrSum oracle;
    for (std::size_t k = 0; k < product.depth; ++k) {
      oracle.add(product.left.at(row, k, 0), product.right.at(k, column, part));
      if (product.parts() == 1) continue;
      oracle.add((part == 0 ? -1 : 1) * product.left.at(row, k, 1),
                 product.right.at(k, column, 1 - part));
    }
    ASSERT_EQ(exact[output].value, oracle.as_double()) << output;
    oracle.add(-exact[output].value);
    ASSERT_EQ(exact[output].residual, oracle.as_double()) << output;
  }
}

TEST(Product, EveryLayoutMatchesMpfrAcrossTiles) {
  const auto a = normal_values<float>(40 * 530, 1);
  const auto b = normal_values<double>(530 * 20, 2);
  for (const Order order : {Order::row_major, Order::column_major}) {
    expect_exact(gemm(matrix_view(a.data(), 35, 12, order), matrix_view(b.data(), 12, 18)), 2);
    expect_exact(gemv(matrix_view(a.data(), 35, 521, order, order == Order::row_major ? 530 : 40),
                      vector_view(a.data(), 521, 3)),
                 3);
  }
}

TEST(Product, ComplexProductsMatchMpfr) {
  const auto scalars = normal_values<double>(2 * 40 * 5, 3);
  const auto* x = reinterpret_cast<const std::complex<double>*>(scalars.data());
  expect_exact(gram(matrix_view(x, 40, 5, Order::column_major)), 1);
  expect_exact(gemm(matrix_view(x, 5, 40), matrix_view(scalars.data(), 40, 3)), 1);
  expect_exact(dot(vector_view(x, 100), vector_view(x + 100, 100), true), 1);
  expect_exact(sum(matrix_view(x, 40, 5)), 1);
}

TEST(Product, ThreadsDoNotChangeALongSum) {
  const auto x = normal_values<double>(200'001, 4);
  const Product product = dot(vector_view(x.data(), 200'000), vector_view(&x[1], 200'000));
  expect_exact(product, 4);
  EXPECT_EQ(evaluate(product, 1)[0].magnitude, evaluate(product, 4)[0].magnitude);
}

TEST(Product, SizesOfTheTerms) {
  const std::vector<float> x = {3, -4};
  const ExactOutput exact = evaluate_one(sum(vector_view(x.data(), 2)), 0);
  EXPECT_EQ(exact.value, -1);
  EXPECT_EQ(exact.magnitude, 7);
  EXPECT_EQ(exact.norm, 5);
}

TEST(Product, RefusesShapesThatDisagree) {
  const std::vector<float> x(6);
  EXPECT_THROW(gemm(matrix_view(x.data(), 2, 3), matrix_view(x.data(), 2, 3)), Error);
  EXPECT_THROW(gemv(matrix_view(x.data(), 2, 3), vector_view(x.data(), 2)), Error);
  EXPECT_THROW(dot(matrix_view(x.data(), 2, 3), vector_view(x.data(), 6)), Error);
}

TEST(Narrowing, AgreesWithTheFormats) {
  std::mt19937_64 random(5);
  for (const host_ref::Format& format : {host_ref::f16, host_ref::bf16, host_ref::f32}) {
    const Narrowing narrow{format.significand_bits, format.exponent_bits};
    for (int trial = 0; trial < 20'000; ++trial) {
      // Short integers, so that ties are common.
      const double value = std::ldexp(static_cast<double>(random() % 8192) - 4096,
                                      static_cast<int>(random() % 320) - 170);
      ASSERT_EQ(narrow(value), format.round(value)) << value;
    }
  }
  EXPECT_EQ((Narrowing{11, 8, Narrowing::Mode::nearest_away})(1 + 0x1p-11), 1 + 0x1p-10);
  EXPECT_EQ((Narrowing{11, 8, Narrowing::Mode::toward_zero})(-2 + 0x1p-20), -2 + 0x1p-10);
}

TEST(Digits, HalfAUnitOfTheLastPrintedPlace) {
  EXPECT_DOUBLE_EQ((Digits{6, -7}).half_unit(0.738857), 5e-7);
  EXPECT_DOUBLE_EQ((Digits{6, -7}).half_unit(1.0), 5e-6);
  EXPECT_DOUBLE_EQ((Digits{6, -4}).half_unit(0.0012), 5e-5);
  EXPECT_EQ((Digits{9, -20}).radius(0.123456789F, Scalar::f32), 0);
  EXPECT_GT((Digits{9, -20}).radius(0.123456789, Scalar::f64), 0);
}

}  // namespace
}  // namespace fpmatrix::linear
