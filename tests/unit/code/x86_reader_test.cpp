#include <gmock/gmock.h>

#include "driver/code/signature.hpp"
#include "tests/unit/code/compiled.hpp"

namespace fpmatrix::code {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string calling_program = R"(
static inline __attribute__((always_inline)) double scaled(double x) {
  return x / 49;
}
static __attribute__((noinline)) double wave(double x) { return __builtin_sin(x); }
extern "C" double outer(double x) {
  return wave(scaled(x));
}
extern "C" double unrelated(double x) { return x * x; }
int main() {}
)";

class X86Builds : public testing::TestWithParam<std::string> {};

TEST_P(X86Builds, ResolveCallsConstantsAndInlinedLines) {
  SKIP_UNLESS_X86("compiles x86 code");
  if (!can_build(GetParam())) GTEST_SKIP() << "cannot build with " << GetParam();
  Instructions code = with_callees(compile(GetParam(), calling_program), "outer");
  trace_parts(code, [](const Instruction&) { return 1; });
  const Instructions calls = of_kind(code, Operation::math_call);
  ASSERT_THAT(calls, SizeIs(1));
  EXPECT_EQ(calls[0].callee, "sin");
  const Instructions divisions = of_kind(code, Operation::divide);
  ASSERT_THAT(divisions, SizeIs(1));
  EXPECT_THAT(line_numbers(divisions[0]), ElementsAre(3, 7));
  EXPECT_EQ(divisions[0].literals, "49");
  EXPECT_THAT(of_kind(code, Operation::multiply), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Flags, X86Builds,
                         testing::Values("g++ -O0 -c", "g++ -O2 -ffunction-sections -c", "g++ -O2",
                                         "g++ -O2 -fno-plt -c",
                                         "g++ -O2 -m32 -ffunction-sections -c",
                                         "g++ -O1 -m32 -fno-pic -c",
                                         "clang++ -O2 -ffunction-sections -c",
                                         "clang++ -O2 -m32 -c"));

TEST(X86Reader, ClassifiesVectorInstructions) {
  SKIP_UNLESS_X86("compiles x86 code");
  const Instructions code = with_callees(compile("g++ -c", R"(
    .globl f
  f:
    vfnmsub231pd %zmm1, %zmm2, %zmm3
    vrcpps %ymm1, %ymm2
    rsqrtss %xmm1, %xmm2
    vcvtps2pd %xmm1, %ymm2
    cvttsd2si (%rax), %eax
    xorps %xmm1, %xmm1
    xorps %xmm1, %xmm2
    vcmplt_oqps %ymm1, %ymm2, %ymm3
    pminsd %xmm1, %xmm2
    jne f
    jmp _ZGVdN4v_exp
  )",
                                                 "source.s"),
                                         "f");
  std::vector<std::tuple<Operation, int, int, bool>> classes;
  for (const Instruction& one : code)
    classes.emplace_back(one.operation, one.lanes, one.format_bits, one.approximate);
  using testing::FieldsAre;
  EXPECT_THAT(
      classes,
      ElementsAre(
          FieldsAre(Operation::fused, 8, 64, false), FieldsAre(Operation::divide, 8, 32, true),
          FieldsAre(Operation::square_root, 1, 32, true),
          FieldsAre(Operation::convert, 4, 64, false), FieldsAre(Operation::convert, 1, 64, false),
          FieldsAre(Operation::move, 1, 0, false), FieldsAre(Operation::sign, 4, 32, false),
          FieldsAre(Operation::compare, 8, 32, false), FieldsAre(Operation::none, 1, 0, false),
          FieldsAre(Operation::none, 1, 0, false), FieldsAre(Operation::math_call, 1, 0, false)));
  EXPECT_EQ(code[9].jump, -9);
}

TEST(X86Reader, TellsExcessPrecisionFromDoubleRounding) {
  SKIP_UNLESS_X86("compiles x86 code");
  const std::string source = R"(extern "C" {
    void once(const double* a, double* out) { *out = a[0] / a[1]; }
    void copy(const double* a, double* out) { *out = -a[0]; }
    void sum(int n, const double* a, double* out) {
      double s = 0;
      for (int k = 0; k < n; ++k) s += a[k];
      *out = s;
    }
    int truncated(const double* a) { return int(a[0] * a[1]); }
    __attribute__((noipa)) double third(double x) { return x / 3; }
    int returned(const double* a) { return third(a[0]) < a[1]; }
  })";
  const auto unrounded = [](const Listing& listing, const std::string& symbol) {
    return those(listing.functions.at(symbol),
                 [](const Instruction& one) { return one.uses_unrounded; })
        .size();
  };
  const auto spills = [](const Listing& listing, const std::string& symbol) {
    return those(listing.functions.at(symbol), [](const Instruction& one) { return one.spill; })
        .size();
  };
  const Listing kept = compile("g++ -O2 -m32 -c", source);
  EXPECT_EQ(unrounded(kept, "once"), 0U);
  EXPECT_EQ(spills(kept, "once"), 1U);
  EXPECT_EQ(spills(kept, "copy"), 0U);
  EXPECT_GE(unrounded(kept, "sum"), 1U);
  EXPECT_EQ(unrounded(kept, "truncated"), 1U);
  EXPECT_EQ(unrounded(kept, "returned"), 1U);
  EXPECT_EQ(unrounded(compile("g++ -O2 -m32 -ffloat-store -c", source), "sum"), 0U);
}

TEST(X86Reader, ReachesOpenMpRegions) {
  SKIP_UNLESS_X86("compiles x86 code");
  const Listing listing = compile("g++ -O2 -fopenmp -c", R"(extern "C" void f(int n, double* a) {
    #pragma omp parallel for
    for (int k = 0; k < n; ++k) a[k] *= 3;
  })");
  EXPECT_THAT(of_kind(with_callees(listing, "f"), Operation::multiply), SizeIs(1));
}

TEST(X86Reader, ReadsFortran) {
  SKIP_UNLESS_X86("compiles x86 code");
  if (!find_program("gfortran")) GTEST_SKIP() << "needs gfortran";
  const Listing listing =
      compile("gfortran -O2 -mfma -c",
              "subroutine f(a, b)\n  real(8) :: a, b\n  a = a*b + exp(b)\nend\n", "source.f90");
  const Instructions fused = of_kind(with_callees(listing, "f_"), Operation::fused);
  ASSERT_THAT(fused, SizeIs(1));
  EXPECT_THAT(line_numbers(fused[0]), ElementsAre(3));
}

TEST(MathRoutines, AreKnownInEachSpelling) {
  for (const char* name : {"sinf", "erf", "ceil", "modf", "powl", "sincos", "lgamma_r", "cexpf",
                           "__exp_finite", "__muldc3", "__divsc3", "_ZGVdN8vv_powf", "__powidf2"}) {
    EXPECT_TRUE(is_math_routine(name)) << name;
  }
  for (const char* name :
       {"", "printf", "single", "__divdi3", "_ZGVZ4mainE5guard", "_ZGVbN2v_mine"}) {
    EXPECT_FALSE(is_math_routine(name)) << name;
  }
}

}  // namespace
}  // namespace fpmatrix::code
