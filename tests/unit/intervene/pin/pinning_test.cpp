#include <gmock/gmock.h>

#include "tests/unit/intervene/pin/workbench.hpp"

namespace fpmatrix::pin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string unfused = host_is_x86 ? "gcc -O2" : "gcc -O2 -ffp-contract=off";
const std::string fast_fusing = "gcc -O2" + on_x86("-mfma") + " -ffast-math";

const std::string two_lines = R"(#include <stdio.h>
volatile double x = 0.1, y = 10, z = 49;
int main(void) {
  printf("%a\n", x * y - 1);
  printf("%a\n", z / 49);
}
)";

void expect_pins_give_a(Workbench& bench) {
  const std::string expected = bench.output_a();
  ASSERT_FALSE(expected.starts_with(Workbench::failure)) << expected;
  EXPECT_NE(bench.output_b(), expected);
  EXPECT_EQ(bench.output_pinned(bench.pinner->lines()), expected);
  EXPECT_THAT(bench.pinner->notes(), IsEmpty()) << bench.log;
}

bool links_32_bit() {
  const ScratchFolder scratch;
  write_file(scratch.path() / "a.c", two_lines);
  return run_process({.words = {"gcc", "-m32", "a.c"}, .folder = scratch.path()}).ok();
}

TEST_F(PinTest, APinChangesOnlyItsLine) {
  Workbench bench({{"main.c", two_lines}}, unfused, fast_fusing);
  EXPECT_EQ(bench.output_pinned({}), "0x1p-54\n0x1.fffffffffffffp-1\n");
  EXPECT_EQ(bench.output_pinned({bench.line("main.c", 4)}), "0x0p+0\n0x1.fffffffffffffp-1\n");
  EXPECT_EQ(bench.output_pinned({bench.line("main.c", 5)}), "0x1p-54\n0x1p+0\n");
}

TEST_F(PinTest, OneLineServesComplexRealAndIntegerInstantiations) {
  Workbench bench({{"main.cpp", R"(#include <complex>
#include <cstdio>
template <class T> void show(T a, T b) {
  T c = a / b;
  a /= b;
  std::printf("%a %a\n", double(std::real(c)), double(std::real(a)));
}
int main() {
  volatile double tiny = 1e-170;
  show<std::complex<double>>({tiny, 0}, {tiny, tiny});
  show<double>(49, 49);
  show<int>(7, 2);
})"}},
                  "g++ -O1", "g++ -O1 -ffast-math");
  expect_pins_give_a(bench);
}

TEST_F(PinTest, SitesSayWhatIsComputed) {
  const Workbench bench({{"main.c",
                          "#include <math.h>\n#define HALF(x) ((x) / 2)\n"
                          "int f(float x) {\n  return HALF(sqrtf(x));\n}\n"}},
                        "gcc", "gcc");
  Strings described;
  for (const Site& site : bench.pinner->sites()) {
    EXPECT_EQ(site.place, bench.line("main.c", 4));
    EXPECT_EQ(site.function + " " + site.macro + " " + join(site.types, ","), "f HALF float");
    described.push_back(site.kind == Kind::divide ? "/" : site.callee + site.result);
  }
  EXPECT_THAT(described, testing::UnorderedElementsAre("/", "sqrtf", "int"));
}

TEST_F(PinTest, ImitatesASideThatIsNotStrict) {
  Strings sides{fast_fusing, "clang" + on_x86("-mfma")};
  if (host_is_x86) sides.emplace_back("gcc -O2 -mfpmath=387");
  for (const std::string& a : sides) {
    Workbench bench({{"main.c", two_lines}}, a, unfused);
    expect_pins_give_a(bench);
  }
}

TEST_F(PinTest, FlushesSubnormalsIfADoes) {
  Workbench bench({{"main.c",
                    "#include <stdio.h>\nvolatile double x = 1e-300;\n"
                    "int main(void) { printf(\"%a\", x * 1e-10); }"}},
                  "gcc -O2 -ffast-math", "gcc -O2");
  expect_pins_give_a(bench);
}

TEST_F(PinTest, CrossesWordSizes) {
  SKIP_UNLESS_X86("runs 32-bit x86 code");
  if (!links_32_bit()) GTEST_SKIP() << "gcc -m32 does not link here";
  Workbench to_sse({{"main.c", two_lines}}, "gcc -O2", "gcc -O2 -m32");
  expect_pins_give_a(to_sse);
  Workbench to_x87({{"main.c", two_lines}}, "gcc -O2 -m32", "gcc -O2");
  expect_pins_give_a(to_x87);
}

TEST_F(PinTest, FoldsTheConstantsThatAFolds) {
  const std::string text = R"(#include <math.h>
#include <stdio.h>
int main(void) {
  double volume = 27.0;
  printf("%a\n", cbrt(volume));
})";
  Workbench bench({{"main.c", text}}, "gcc -O2", "gcc -O0");
  if (bench.output_a() == bench.output_b()) GTEST_SKIP() << "this C library's cbrt(27) is exact";
  expect_pins_give_a(bench);
  Workbench reverse({{"main.c", text}}, "gcc -O0", "gcc -O2");
  expect_pins_give_a(reverse);
}

TEST_F(PinTest, PinsALiteralOnlyAgainstAFlagThatChangesIt) {
  const std::string text =
      "#include <stdio.h>\ndouble x;\nint main(void) {\n  x = 0.1;\n  printf(\"%a\", x);\n}";
  EXPECT_THAT(Workbench({{"main.c", text}}, "gcc", "gcc -O2").pinner->lines(), IsEmpty());
  Workbench bench({{"main.c", text}}, "gcc", "gcc -fsingle-precision-constant");
  expect_pins_give_a(bench);
}

TEST_F(PinTest, FollowsHeadersAndTouchesOnlyWhatChanges) {
  Workbench bench(
      {{"src/main.c",
        "#include <stdio.h>\n#include <lib/api.h>\n#include \"../shared/sub.h\"\n"
        "int main(void) { printf(\"%a %a %s\", scale(49), sub(0.1, ten), __FILE__); }"},
       {"src/scale.c",
        "#include \"lib/api.h\"\ndouble ten = 10;\ndouble scale(double x) { return x / 49; }"},
       {"include/lib/api.h", "#pragma once\nextern double ten;\ndouble scale(double);"},
       {"shared/sub.h",
        "\xEF\xBB\xBF// caf\xE9\r\nstatic double sub(double x, double y) {\r\n  return x * y - "
        "1;\r\n}"}},
      unfused, fast_fusing, "-Iinclude");
  EXPECT_THAT(bench.pinner->lines(),
              ElementsAre(bench.line("shared/sub.h", 3), bench.line("src/scale.c", 3)));
  expect_pins_give_a(bench);
  const SourceCopy source_copy = bench.pinner->write(bench.source_copy(), bench.pinner->lines());
  const auto long_ago = fs::last_write_time(source_copy.units[0].source) - std::chrono::hours(1);
  for (const Unit& unit : source_copy.units) fs::last_write_time(unit.source, long_ago);
  (void)bench.pinner->write(bench.source_copy(), {bench.line("shared/sub.h", 3)});
  EXPECT_EQ(fs::last_write_time(source_copy.units[0].source), long_ago);
  EXPECT_NE(fs::last_write_time(source_copy.units[1].source), long_ago);
}

TEST_F(PinTest, ServesAHeaderThatCReadsWithTwoTypes) {
  Workbench bench(
      {{"body.h",
        "static REAL NAME(REAL x, REAL y) { x *= y; return x * y - 10; }\n#undef REAL\n#undef "
        "NAME\n"},
       {"main.c",
        "#include <stdio.h>\n#define REAL float\n#define NAME narrow\n#include \"body.h\"\n"
        "#define REAL double\n#define NAME wide\n#include \"body.h\"\nvolatile int ten = 10;\n"
        "int main(void) { printf(\"%a %a\", narrow(0.1f, ten), wide(0.1, ten)); }"}},
      unfused, fast_fusing);
  expect_pins_give_a(bench);
}

TEST_F(PinTest, KeepsOpenMpLegal) {
  const std::string text = R"(#include <omp.h>
#include <stdio.h>
int main(int count, char** words) {
  double sum = 0, other = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(1)
  for (int i = 0; i < 999 * count; i++) {
    sum += (i + 49) / 49.0 == 1;
#pragma omp atomic
    other += i / 49.0;
#pragma omp atomic
    other = other + 1;
  }
  printf("%a %a", sum, other);
})";
  Workbench bench({{"main.c", text}}, "gcc -O2", "gcc -O3 -ffast-math", "-fopenmp");
  EXPECT_THAT(numbers_of(bench.pinner->lines()), ElementsAre(7, 9));
  expect_pins_give_a(bench);
}

TEST_F(PinTest, GivesUpOnlyOnWhatDoesNotCompile) {
  const std::string text = R"(#include <stdio.h>
struct __attribute__((packed)) { char tag; double value; } record;
volatile double z = 49;
int main() {
  record.value += z;
  printf("%a\n", record.value / 49);
})";
  Workbench bench({{"main.cpp", text}}, "g++ -O2", "g++ -O2 -ffast-math");
  EXPECT_EQ(bench.output_pinned(bench.pinner->lines()), "0x1p+0\n");
  EXPECT_THAT(bench.pinner->notes(), ElementsAre("main.cpp:5 does not compile when it is pinned"));
  EXPECT_FALSE(bench.pinner->give_up_on("ld: cannot find -lmissing"));
}

TEST_F(PinTest, SaysWhatItCouldNotRead) {
  const Workbench bench({{"main.c", "#include <absent.h>\ndouble f(double x) { return x * 3; }"}},
                        "gcc", "gcc -march=unheard-of");
  EXPECT_THAT(bench.pinner->notes(), ElementsAre(HasSubstr("'absent.h' file not found")));
  EXPECT_THAT(numbers_of(bench.pinner->lines()), ElementsAre(2));
}

}  // namespace
}  // namespace fpmatrix::pin
