#include "driver/code/diff.hpp"

#include <gmock/gmock.h>

#include "driver/code/diff_json.hpp"
#include "driver/code/formula.hpp"
#include "tests/unit/code/compiled.hpp"

namespace fpmatrix::code {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string arithmetic =
    R"(#define EACH(name, value) extern "C" void name(int n, const double* a, const double* b, double* out) { for (int i = 0; i < n; ++i) out[i] = value; }
EACH(left, (a[i] + a[i + 1]) + a[i + 2])
EACH(right, a[i] + (a[i + 1] + a[i + 2]))
EACH(commuted, a[i + 2] + (a[i + 1] + a[i]))
EACH(cube, a[i] + a[i] * a[i] * a[i])
EACH(scale, a[i] / 49)
EACH(choice, a[i] > 0 ? a[i] * b[i] : a[i] - b[i])
extern "C" void lines(const double* a, double* out) {
  out[0] = a[0] / 3;
  out[1] = a[1] * 5;
}
extern "C" void dot(int n, const double* a, const double* b, double* out) {
  double s = 0;
  for (int k = 0; k < n; ++k) s += a[k] * b[k];
  *out = s * 3;
}
extern "C" void change(double*);
extern "C" void escapes(int, const double* a, const double*, double* out) {
  double x = a[0] * 2;
  change(&x);
  *out = x + 1;
}
EACH(cross, (a[i] * b[i] + a[i + 1] * b[i + 1]) + b[i + 2])
)";

Instructions built(const std::string& flags, const std::string& symbol) {
  static std::map<std::string, Listing> listings;
  if (!listings.contains(flags)) listings[flags] = compile("g++ -c " + flags, arithmetic);
  Instructions code = with_callees(listings[flags], symbol);
  for (Instruction& instruction : code) {
    for (SourceLine& source : instruction.lines) source.file = "k.cpp";
  }
  return code;
}

Strings written(const std::string& flags, const std::string& symbol) {
  Strings lines;
  for (const Formula& formula :
       derive_formulas(built(flags, symbol), {{"n", 4}, {"a"}, {"b"}, {"out"}}).formulas) {
    append(lines, formula.lines);
  }
  return lines;
}

const std::string fast = "-O3 -mavx2 -mfma -ffast-math";

TEST(Signature, IsBlindToAllButTheArithmetic) {
  SKIP_UNLESS_X86("compiles x86 code");
  const std::uint64_t left = signature(built("-O0", "left"));
  EXPECT_EQ(left, signature(built("-O2", "commuted")));
  EXPECT_EQ(signature(built("-O0", "cube")), signature(built("-O3 -mavx2", "cube")));
  EXPECT_EQ(signature(built("-O0", "dot")), signature(built("-O1", "dot")));
  EXPECT_NE(left, signature(built("-O0", "right")));
  EXPECT_NE(signature(built("-O2", "dot")), signature(built("-O3 -ffast-math", "dot")));
}

TEST(Signature, OfALineIgnoresOtherLines) {
  SKIP_UNLESS_X86("compiles x86 code");
  const auto of_line = [](const std::string& flags, int line) {
    return signature(on_lines(built(flags, "lines"), {{"k.cpp", line}}));
  };
  EXPECT_EQ(of_line("-O0", 10), of_line("-O1 -ffast-math", 10));
  EXPECT_NE(of_line("-O0", 9), of_line("-O1 -ffast-math", 9));
}

TEST(Diff, IsBlindToRegistersEncodingsAndStackTraffic) {
  SKIP_UNLESS_X86("compiles x86 code");
  for (const char* symbol : {"cube", "scale", "dot"}) {
    EXPECT_FALSE(diff_instructions(built("-O0", symbol), built("-O2 -mavx -funroll-loops", symbol))
                     .changed())
        << symbol;
  }
}

TEST(Diff, DoesNotTakeTwoProductsAndTwoSumsForAnUnrolledLoop) {
  SKIP_UNLESS_X86("compiles x86 code");
  const Diff diff = diff_instructions(built("-O2", "cross"), built("-O2 -mfma", "cross"));
  EXPECT_THAT(render_diff(diff, {}), HasSubstr("- mulsd"));
}

TEST(Diff, ShowsConstantsAndClasses) {
  SKIP_UNLESS_X86("compiles x86 code");
  const Diff diff = diff_instructions(built("-O2", "scale"), built("-O1 -ffast-math", "scale"));
  const SourceText source = [](const SourceLine&) { return "  x / 49"; };
  EXPECT_EQ(render_diff(diff, {.source_text = source}),
            "k.cpp:6  x / 49\n  - divsd 49\n  + mulsd 0.02040816326530612\n");
  EXPECT_THAT(render_diff(diff, {.side_by_side = true}),
              HasSubstr("- divsd 49               | + mulsd 0.02"));
  EXPECT_THAT(render_diff(diff, {.paint = {true}}),
              HasSubstr(Painter{true}(TextColour::red, "- divsd 49")));
  EXPECT_EQ(
      diff_to_json(diff)[0]["rows"][0],
      Json::parse(R"({"change": "removed", "a": {"text": "divsd 49", "count": 1, "tags": []}})"));
  EXPECT_THAT(render_diff(diff_instructions(built("-O2", "cube"), built(fast, "cube")), {}),
              HasSubstr("[fused, packed x4]"));
  EXPECT_THAT(
      render_diff(diff_instructions(built("-O2", "cube"), built("-O2 -mfpmath=387", "cube")), {}),
      HasSubstr("+ fstpl  [x87, spill]"));
}

TEST(Diff, NoticesEqualInstructionsThatAreGroupedDifferently) {
  SKIP_UNLESS_X86("compiles x86 code");
  Instructions right = built("-O0", "right");
  for (Instruction& instruction : right) instruction.lines = {{"k.cpp", 2}};
  const Diff diff = diff_instructions(built("-O0", "left"), right);
  EXPECT_TRUE(diff.hunks.at(0).regrouped);
  EXPECT_TRUE(diff.changed());
}

TEST(Diff, OfEverythingHasEachInstructionOnce) {
  SKIP_UNLESS_X86("compiles x86 code");
  const Instructions a = built("-O0", "dot");
  const Instructions b = built(fast, "dot");
  std::size_t in_a = 0;
  std::size_t in_b = 0;
  for (const Hunk& hunk : diff_instructions(a, b, {.everything = true}).hunks) {
    for (const DiffRow& row : hunk.rows) {
      in_a += row.a.count;
      in_b += row.b.count;
    }
  }
  EXPECT_EQ(in_a, a.size());
  EXPECT_EQ(in_b, b.size());
}

TEST(Formula, ShowsEveryRounding) {
  SKIP_UNLESS_X86("compiles x86 code");
  EXPECT_THAT(written("-O0", "cube"), ElementsAre("out = rn(a + rn(rn(a*a)*a))"));
  EXPECT_THAT(written("-O2 -mfma", "cube"), ElementsAre("out = fma(rn(a*a), a, a)"));
  EXPECT_THAT(written("-O2 -mfpmath=387", "scale"), ElementsAre("out = rn(rn80(a/49))"));
  EXPECT_THAT(written("-O2", "right"), ElementsAre("out = rn(a[0] + rn(a[1] + a[2]))"));
}

TEST(Formula, ShowsWhatTheControlWordsChange) {
  SKIP_UNLESS_X86("compiles x86 code");
  const auto lines = [](const std::string& flags, Modes modes) {
    return formula_lines(derive_formulas(built(flags, "scale"), {}, modes));
  };
  EXPECT_THAT(lines("-O2", {.mxcsr = 0x9fc0}), ElementsAre("p3 = rn.ftz(p1/49)"));
  EXPECT_THAT(lines("-O2 -mfpmath=387", {0x9fc0, 0x7f}), ElementsAre("p3 = rn(rn80.p24(p1/49))"));
}

TEST(Formula, ShowsALoopAsOneTrip) {
  SKIP_UNLESS_X86("compiles x86 code");
  EXPECT_THAT(written("-O0", "dot"), ElementsAre("s' = rn(s + rn(a*b))", "out = rn(3*r)"));
  const Formulas vectorised = derive_formulas(built("-O3 -ffast-math", "dot"));
  EXPECT_THAT(vectorised.formulas.at(0).lines, ElementsAre("s' = rn(s + rn(p1*p2))"));
  EXPECT_EQ(vectorised.formulas[0].copies, 2);
  EXPECT_FALSE(vectorised.complete);
}

TEST(Formula, HasOneLineForEachPath) {
  SKIP_UNLESS_X86("compiles x86 code");
  EXPECT_THAT(written("-O0", "choice"),
              testing::UnorderedElementsAre("out = rn(a*b)", "out = rn(a - b)"));
}

TEST(Formula, IsLeftOutWhereACallMayChangeAValue) {
  SKIP_UNLESS_X86("compiles x86 code");
  EXPECT_THAT(written("-O0", "escapes"), testing::IsEmpty());
  EXPECT_THAT(written("-O2", "escapes"), testing::IsEmpty());
}

}  // namespace
}  // namespace fpmatrix::code
