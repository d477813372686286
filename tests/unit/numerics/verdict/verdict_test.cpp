#include <gmock/gmock.h>

#include "support/error.hpp"
#include "tests/unit/numerics/verdict/simulation.hpp"

namespace fpmatrix::verdict {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Verdicts : public testing::Test {
 protected:
  Random random{7};
  Dense<float> a = uniform<float>(random, 12, 40);
  Dense<float> b = uniform<float>(random, 40, 9);
  Dense<float> c = multiply(a, b);

  template <class Sum, class Step>
  [[nodiscard]] Dense<float> loop(Step step) const {
    Dense<float> result = c;
    for (std::size_t k = 0; k < result.values.size(); ++k) {
      Sum sum = 0;
      for (std::size_t j = 0; j < a.columns; ++j) sum = step(sum, a(k / 9, j), b(j, k % 9));
      result.values[k] = static_cast<float>(sum);
    }
    return result;
  }
};

TEST_F(Verdicts, APlainLoopNeedsNoHypothesis) {
  const Verdict verdict = judge_product(a, b, c);
  EXPECT_EQ(verdict.kind, VerdictKind::rounding);
  EXPECT_THAT(verdict.hypotheses, IsEmpty());
  EXPECT_THAT(verdict.notes, ElementsAre("A plain loop gives the same bits for all 108 outputs."));
}

TEST_F(Verdicts, AnUnknownOrderGetsNoHypothesis) {
  const Verdict verdict = judge_product(a, b, multiply(a, b, Summation::shuffled));
  EXPECT_EQ(verdict.kind, VerdictKind::rounding);
  EXPECT_THAT(verdict.hypotheses, IsEmpty());
}

TEST_F(Verdicts, FmaIsNamedByItsBits) {
  const Verdict verdict =
      judge_product(a, b, loop<float>([](float s, float x, float y) { return std::fma(x, y, s); }));
  EXPECT_EQ(verdict.kind, VerdictKind::rounding);
  EXPECT_THAT(ids_of(verdict), ElementsAre("fma", "x87-temporaries"));
  EXPECT_TRUE(verdict.hypotheses[0].bit_for_bit);
}

TEST_F(Verdicts, WideAccumulatorsCannotBeToldApart) {
  const Verdict verdict =
      judge_product(a, b, loop<double>([](double s, double x, double y) { return s + x * y; }));
  EXPECT_THAT(ids_of(verdict), ElementsAre("double-accumulator", "x87-accumulator"));
  EXPECT_EQ(verdict.correctly_rounded, verdict.outputs);
}

TEST_F(Verdicts, OnlyTheRangeTellsTf32FromFp16) {
  EXPECT_THAT(ids_of(judge_product(a, b, multiply(cut(a, 11), cut(b, 11)))),
              ElementsAre("tf32-rounded", "fp16-rounded"));
  a = changed(a, [](float x) { return x * 1e6F; });
  const Verdict verdict = judge_product(a, b, multiply(cut(a, 11), cut(b, 11)));
  EXPECT_THAT(ids_of(verdict), ElementsAre("tf32-rounded"));
  EXPECT_EQ(verdict.significand_bits, 11);
}

TEST_F(Verdicts, UnusualNarrowingsAreFound) {
  EXPECT_EQ(judge_product(a, b, multiply(cut(a, 15), cut(b, 15))).significand_bits, 15);
  EXPECT_THAT(ids_of(judge_product(a, b, multiply(a, cut(b, 8)))), ElementsAre("bf16-rounded"));
}

TEST_F(Verdicts, AHalfPrecisionResultIsNamedWithItsInputs) {
  const Verdict verdict = judge_product(a, b, cut(multiply(cut(a, 8), cut(b, 8)), 8));
  EXPECT_EQ(verdict.significand_bits, 8);
  EXPECT_THAT(ids_of(verdict), ElementsAre("bf16-rounded", "bf16-result"));
}

TEST_F(Verdicts, SinglePrecisionPassedOffAsDouble) {
  const Verdict verdict =
      judge(Reference(linear::gemm(a.view(), b.view()), 1), c.view(), host_ref::f64);
  EXPECT_EQ(verdict.kind, VerdictKind::lower_precision);
  EXPECT_EQ(verdict.significand_bits, 24);
  EXPECT_FALSE(verdict.bits_estimated);
}

TEST_F(Verdicts, NoiseOfNoKnownFormatGetsAnEstimateAndNoName) {
  const auto blur = [&](double x) {
    return x * (1 + std::uniform_real_distribution<double>(-0.7, 0.7)(random) * 0x1p-14);
  };
  const Verdict verdict = judge_product(a, b, multiply(changed(a, blur), changed(b, blur)));
  EXPECT_EQ(verdict.significand_bits, 14);
  EXPECT_TRUE(verdict.bits_estimated);
  EXPECT_THAT(verdict.hypotheses, IsEmpty());
}

TEST_F(Verdicts, OneWrongElementIsNotALowerPrecision) {
  for (const float wrong : {c(3, 4) + 1e-3F, NAN, INFINITY}) {
    c(3, 4) = wrong;
    const Verdict verdict = judge_product(a, b, c);
    EXPECT_EQ(verdict.kind, VerdictKind::not_rounding);
    EXPECT_THAT(verdict.hypotheses, IsEmpty());
    EXPECT_EQ(verdict.beyond_worst_case, 1U);
    EXPECT_EQ(verdict.worst.output, 3U * 9 + 4);
  }
}

TEST_F(Verdicts, AModelThatMissesOneElementIsNotNamed) {
  c = multiply(misread(a), b);
  c(5, 5) += 0.01F;
  EXPECT_THAT(judge_product(a, b, c).hypotheses, IsEmpty());
}

TEST_F(Verdicts, AFaultAndAMathsModeTogether) {
  const Verdict verdict = judge_product(a, b, multiply(cut(misread(a), 8), cut(b, 8)));
  EXPECT_EQ(verdict.kind, VerdictKind::not_rounding);
  EXPECT_THAT(ids_of(verdict), ElementsAre("transposed", "bf16-rounded"));
}

TEST_F(Verdicts, OffsetsFactorsAndUnwrittenRows) {
  EXPECT_THAT(ids_of(judge_product(a, b, changed(c, [](float x) { return x + 1; }))),
              ElementsAre("uncleared-accumulator"));
  EXPECT_THAT(ids_of(judge_product(a, b, changed(c, [](float x) { return x * 1.001F; }))),
              ElementsAre("scaled"));
  std::fill(c.values.begin() + 8 * 9, c.values.end(), 0);
  const Verdict verdict = judge_product(a, b, c);
  ASSERT_THAT(ids_of(verdict), ElementsAre("dropped-tail"));
  EXPECT_THAT(verdict.hypotheses[0].description, HasSubstr("last 4 rows"));
}

TEST_F(Verdicts, NanAndOverflowThatTheInputsExplainAreRounding) {
  a(0, 0) = NAN;
  a(1, 0) = INFINITY;
  a(2, 0) = a(2, 1) = a(2, 2) = a(2, 3) = 3e38F;
  EXPECT_EQ(judge_product(a, b, multiply(a, b)).kind, VerdictKind::rounding);
  EXPECT_EQ(judge_product(a, b, c).kind, VerdictKind::not_rounding);
}

TEST_F(Verdicts, Tf32IsFoundInsideTheBoundsOfLongSums) {
  a = uniform<float>(random, 16, 8192);
  b = uniform<float>(random, 8192, 1);
  const Verdict verdict = judge_product(a, b, multiply(cut(a, 11), cut(b, 11)));
  EXPECT_EQ(verdict.beyond_probabilistic, 0U);
  EXPECT_THAT(ids_of(verdict), Contains("tf32-rounded"));
}

TEST_F(Verdicts, OneLongSumMayHideItsInputFormat) {
  a = uniform<float>(random, 1, 50'000, 0);
  b = uniform<float>(random, 50'000, 1, 0);
  EXPECT_EQ(judge_product(a, b, multiply(cut(a, 11), cut(b, 11))).kind, VerdictKind::rounding);
}

TEST_F(Verdicts, AbsorbedTermsAreNotADroppedTail) {
  a = changed(uniform<float>(random, 12, 2000, 0), [](float x) { return x * 2e-8F; });
  for (std::size_t row = 0; row < a.rows; ++row) a(row, 0) = 1 + static_cast<float>(row) / 13;
  b = changed(Dense<float>{2000, 1}, [](float) { return 1; });
  const Verdict verdict = judge_product(a, b, multiply(a, b));
  EXPECT_EQ(verdict.kind, VerdictKind::rounding);
  EXPECT_THAT(ids_of(verdict), Not(Contains("dropped-tail")));
}

TEST_F(Verdicts, OnlyDecisionsWithinTheBoundAreUnsafe) {
  const Dense<float> rows{4, 3, {1, 1e-8F, -1, 1, 0.0219F, -1, 0, 0, 0, 1e-8F, 1e-9F, 0}};
  const Dense<float> ones{3, 1, {1, 1, 1}};
  const Reference reference(linear::gemv(rows.view(), ones.view()), 1);
  EXPECT_THAT(unsafe_decisions(reference, host_ref::f32, 0), ElementsAre(0));
  EXPECT_THAT(unsafe_decisions(reference, host_ref::f32, 0.0219), ElementsAre(1));
  EXPECT_THAT(unsafe_decisions(reference, host_ref::f64, 0), IsEmpty());
}

TEST_F(Verdicts, FaultEffectsAreTheErrorsThatTheFaultsGive) {
  a = uniform<float>(random, 9, 9);
  b = uniform<float>(random, 9, 9);
  const double swapped = judge_product(a, b, multiply(b, a)).normwise_error;
  const auto effects = fault_effects(Reference(linear::gemm(a.view(), b.view()), 1));
  ASSERT_EQ(effects.front().id, "swapped-operands");
  EXPECT_NEAR(effects.front().normwise_error, swapped, 1e-5);
  const auto all_three =
      std::find_if(effects.begin(), effects.end(), [](const FaultEffect& effect) {
        return effect.description ==
               "the first operand is transposed, and the second operand is transposed, and the "
               "result "
               "is transposed";
      });
  ASSERT_NE(all_three, effects.end());
  EXPECT_NEAR(all_three->normwise_error, swapped, 1e-5);
}

TEST_F(Verdicts, AResultOfTheWrongShapeIsRefused) {
  EXPECT_THROW(judge_product(a, b, a), Error);
}

}  // namespace
}  // namespace fpmatrix::verdict
