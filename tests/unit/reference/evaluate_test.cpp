#include "host_ref/reference/evaluate.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "host_ref/error_measures.hpp"
#include "host_ref/inputs.hpp"

namespace fpmatrix::host_ref {
namespace {

using Formula = Exact (*)(const Exact* x);

/// Evaluates the formula on each run of `arity` inputs.
ExactResult reference_of(Formula formula, const Format& format,
                         const std::vector<long double>& inputs, int arity) {
  static Formula current;
  current = formula;
  const int count = static_cast<int>(inputs.size());
  const Problem problem{
      .items = count / arity, .n = arity, .inputs = {{"x", count}}, .outputs = {{"y"}}};
  const auto run = [](int i, int n, const Exact* const* in, Exact* out) {
    out[i] = current(in[0] + i * n);
  };
  return evaluate(problem, run, format, inputs);
}

ExactElement value_of(Formula formula, const Format& format,
                      const std::vector<long double>& inputs) {
  return reference_of(formula, format, inputs, static_cast<int>(inputs.size())).elements.at(0);
}

TEST(ExactResult, AgreesWithCorrectlyRoundedHardwareOverTheWholeRange) {
  const auto x = f32.decode_all(make_input(f32, wide(1), 3000, 3));
  const auto fused = reference_of([](const Exact* v) { return v[0] * v[1] + v[2]; }, f32, x, 3);
  const auto quotient = reference_of([](const Exact* v) { return v[0] / v[1]; }, f32, x, 3);
  const auto root = reference_of([](const Exact* v) { return sqrt(abs(v[0])); }, f32, x, 3);
  for (std::size_t k = 0; k < x.size() / 3; ++k) {
    const auto a = static_cast<float>(x[3 * k]);
    const auto b = static_cast<float>(x[3 * k + 1]);
    ASSERT_EQ(fused.elements[k].rounded, std::fma(a, b, static_cast<float>(x[3 * k + 2])));
    ASSERT_EQ(quotient.elements[k].rounded, a / b);
    ASSERT_EQ(root.elements[k].rounded, std::sqrt(std::abs(a)));
  }
}

TEST(ExactResult, RaisesThePrecisionUntilAnAbsorbedTermIsBack) {
  const ExactResult reference =
      reference_of([](const Exact* v) { return v[0] + v[1] - v[0]; }, f64, {1e300, 1.5}, 2);
  EXPECT_EQ(reference.elements[0].rounded, 1.5);
  EXPECT_EQ(reference.working_bits, 1536);
}

TEST(ExactResult, RoundsOnceEvenJustAboveATie) {
  const Formula sum = [](const Exact* v) { return v[0] + v[1] + v[2]; };
  EXPECT_EQ(value_of(sum, f64, {1, 0x1p-53, 0x1p-900}).rounded, 1 + 0x1p-52);
  EXPECT_EQ(value_of(sum, f64, {1, 0x1p-53, 0}).rounded, 1);
}

TEST(ExactResult, DecidesAComparisonOnlyWhenItIsProven) {
  const Formula grew = [](const Exact* v) { return Exact(v[0] + v[1] > v[0] ? 1 : 0); };
  EXPECT_EQ(value_of(grew, f64, {1, 0x1p-1000}).rounded, 1);
  const Formula undecidable = [](const Exact* v) { return Exact(v[0] / 3 * 3 == v[0] ? 1 : 0); };
  EXPECT_EQ(value_of(undecidable, f64, {1}).settled, 0);
}

TEST(ExactResult, AConstantHasTheValueOfItsOwnType) {
  EXPECT_EQ(value_of([](const Exact* v) { return v[0] - Exact(0.1); }, f32, {0.1F}).rounded, 0);
  EXPECT_EQ(value_of([](const Exact* v) { return v[0] - 0.1; }, f32, {0.1F}).rounded,
            static_cast<float>(0.1F - 0.1));
}

TEST(ExactResult, KeepsSignedZerosAndSpecialValues) {
  EXPECT_TRUE(
      std::signbit(value_of([](const Exact* v) { return -(v[0] - v[1]); }, f64, {2, 2}).rounded));
  EXPECT_TRUE(
      std::isnan(value_of([](const Exact* v) { return v[0] * v[1]; }, f64, {0, INFINITY}).rounded));
  EXPECT_EQ(value_of([](const Exact* v) { return exp(v[0]); }, f16, {12}).rounded, INFINITY);
}

TEST(ExactResult, TheErrorBoundHoldsAndIsNotLoose) {
  const auto x = f32.decode_all(make_input(f32, uniform(-1, 1), 4000, 4));
  const auto reference =
      reference_of([](const Exact* v) { return (v[0] * v[1] - v[2]) / v[3]; }, f32, x, 4);
  long double tightest = 0;
  for (std::size_t k = 0; k < reference.elements.size(); ++k) {
    const auto at = [&](int j) { return static_cast<float>(x[4 * k + j]); };
    const ExactElement& exact = reference.elements[k];
    const double ulps = ulp_error((at(0) * at(1) - at(2)) / at(3), exact);
    tightest = std::max(tightest, std::ldexp(ulps, exact.ulp_exponent) / exact.error_bound);
  }
  EXPECT_THAT(tightest, testing::AllOf(testing::Le(1), testing::Gt(0.5)));
}

TEST(ExactResult, NotesWhatEachItemReadAndUsed) {
  const ExactResult reference = reference_of([](const Exact* v) { return sin(v[2]) * v[0] * v[0]; },
                                             f64, {1, 2, 3, 4, 5, 6}, 3);
  EXPECT_EQ(reference.reads[1].count, 2);
  EXPECT_EQ(reference.reads[1].first[0], 3);
  EXPECT_EQ(reference.reads[1].first[1], 5);
  EXPECT_THAT(reference.uses, testing::ElementsAre("math-library"));
}

}  // namespace
}  // namespace fpmatrix::host_ref
