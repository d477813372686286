#include <gmock/gmock.h>

#include "driver/attribute/program/mismatch.hpp"
#include "driver/attribute/undefined/diagnostics.hpp"

namespace fpmatrix::explain {
namespace {

using testing::ElementsAre;

Strings places_in(const Diagnostics& found) {
  Strings places;
  for (const Diagnostic& one : found) {
    places.push_back(one.file.string() + ":" + std::to_string(one.line) + one.variable);
  }
  return places;
}

TEST(Diagnostics, AnUninitialisedReadIsPlacedAtItsDeclaration) {
  EXPECT_THAT(places_in(uninitialised_variables(
                  "m.c:18:12: warning: 'sum' may be used uninitialized [-Wmaybe-uninitialized]\n"
                  "m.c:15:12: note: 'sum' was declared here\n"
                  "n.c:3:9: note: initialize the variable 'k' to silence this warning\n")),
              ElementsAre("m.c:15sum", "n.c:3k"));
}

TEST(Diagnostics, OnlyTheFaultingStackOfAReportCounts) {
  EXPECT_THAT(places_in(sanitizer_reports("==1==ERROR: AddressSanitizer: heap-buffer-overflow on\n"
                                          "    #0 0x55 in f(int, int) /p/m.c:7:3\n\n"
                                          "allocated by thread T0 here:\n"
                                          "    #1 0x56 in main /p/m.c:12\n")),
              ElementsAre("/p/m.c:7"));
}

TEST(Diagnostics, FindsLocalVariablesWithoutAValue) {
  EXPECT_THAT(
      places_in(bare_declarations("m.c",
                                  "struct p {\n  double x;\n};\nvoid f() {\n"
                                  "  double a, b = 1, c[2][3];\n  struct p q;\n  return a;\n}")),
      ElementsAre("m.c:5a", "m.c:5c", "m.c:6q"));
  EXPECT_EQ(with_initialiser("double a, ab[2];", "a"), "double a = 0, ab[2];");
  EXPECT_EQ(with_initialiser("double a, ab[2];", "ab"), "double a, ab[2] = {0};");
}

TEST(Mismatch, IsSeenInWordsOrInCloseNumbers) {
  EXPECT_EQ(count_mismatches("mismatches: 12 of 256\n"), 1);
  EXPECT_EQ(count_mismatches("cpu 1.0000001 gpu 1.0000002\n"), 1);
  EXPECT_EQ(count_mismatches("host: 2.5000001\ndevice: 2.5\n"), 1);
  EXPECT_EQ(count_mismatches("mismatches: 0 of 256\nmax error 0.0e+00\nno errors\n"), 0);
  EXPECT_EQ(count_mismatches("x 1.00001\nx 1.00002\n"), 0);
}

TEST(Mismatch, LevelsOnlyTheNamedFunction) {
  EXPECT_EQ(with_call_rounded("std::exp(x) + my_exp(x)", "exp", false),
            "(double)(float)std::exp(x) + my_exp(x)");
  EXPECT_EQ(with_call_rounded("expf(x)", "expf", true), "(float)exp(0.0 + x)");
}

}  // namespace
}  // namespace fpmatrix::explain
