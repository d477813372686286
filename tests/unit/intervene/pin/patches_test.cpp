#include <gmock/gmock.h>

#include "tests/unit/intervene/pin/workbench.hpp"

namespace fpmatrix::pin {
namespace {

struct Example {
  std::string mechanism;
  std::string b;
  std::string statement;
  std::string edited;  ///< By the first candidate that gives A's output.
};

std::ostream& operator<<(std::ostream& out, const Example& example) {
  return out << example.statement;
}

class Patches : public PinTest, public testing::WithParamInterface<Example> {};

TEST_P(Patches, RestoreAAndApplyAsDiffs) {
  const auto& [mechanism, b, statement, edited] = GetParam();
  const std::string text = R"(#include <math.h>
#include <stdio.h>
#define MIX(a, b) ((a) * (b) - 1)
volatile double in[] = {0.1, 10, 49, NAN, 1e-300, 1e300};
// Works it out.
double f(double x, double y, double n, double bad, double tiny, double _Complex z) {
  )" + statement + R"(
  return x;
}
int main(void) { printf("%a", f(in[0], in[1], in[2], in[3], in[4], in[5])); })";
  Workbench bench({{"main.c", text}}, "gcc -O0", b);
  const std::string expected = bench.output_a();
  ASSERT_NE(bench.output_b(), expected);
  for (const Patch& patch :
       bench.pinner->patches({bench.line("main.c", 7)}, mechanism,
                             toolchain::family_named(shell_split(b)[0]), bench.root())) {
    const std::string output = bench.output_patched(patch);
    EXPECT_FALSE(output.starts_with(Workbench::failure)) << patch.diff << output;
    if (output != expected) continue;
    EXPECT_THAT(patch.diff, testing::HasSubstr(edited));
    write_file(bench.source_copy() / "fix.diff", patch.diff);
    const Finished applied = run_process({.words = {"patch", "-p1", "--fuzz=0"},
                                          .folder = bench.root(),
                                          .input = bench.source_copy() / "fix.diff"});
    EXPECT_EQ(applied.out, "patching file main.c\n") << patch.diff;
    EXPECT_EQ(read_file(bench.root() / "main.c"), patch.files.at(bench.root() / "main.c"));
    return;
  }
  FAIL() << "no candidate works";
}

const std::string fusing = "gcc -O2" + on_x86("-mfma");
const std::string fast_gcc = "gcc -O2 -ffast-math";
const std::string fast_clang = "clang -O2 -ffast-math";

INSTANTIATE_TEST_SUITE_P(
    Mechanisms, Patches,
    testing::Values(
        Example{"fma-contraction", fusing, "x = x * y - 1;", "+  x = stored(x * y) - 1;"},
        Example{"fma-contraction", fusing, "x = (x * y) - 1;", "+  x = stored(x * y) - 1;"},
        Example{"fma-contraction", fusing, "x = MIX(x, y);", "+  x = (stored((x) * (y)) - 1);"},
        Example{"reciprocal", fast_gcc, "x = n / 49;", "+  x = n / stored(49);"},
        Example{"reassociation", fast_gcc, "x += 1e20; x -= 1e20;", "+  x = stored(x + 1e20);"},
        Example{"reassociation", fast_clang, "x = (x + 1e20) - 1e20;", "stored(x + 1e20) - 1e20"},
        Example{"finite-math", fast_clang, "if (isnan(bad)) x = 0;", "+  if (has_nan_bits(bad))"},
        Example{"finite-math", fast_gcc, "if (bad != bad) x = 0;", "+  if (has_nan_bits(bad))"},
        Example{"flush-to-zero", fast_gcc, "x = tiny * 1e-10;",
                host_is_x86 ? "+    _mm_setcsr(" : "msr fpcr"},
        Example{"complex-range", fast_gcc, "z *= 1 + 1i; x = __real__((z + 1) / z);",
                "divide_full_range((z + 1), z)"},
        Example{"signed-zero", fast_gcc, "x = -y * 0;", "stored(0)"}));

}  // namespace
}  // namespace fpmatrix::pin
