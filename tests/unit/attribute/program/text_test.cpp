#include <gmock/gmock.h>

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

TEST(Diagnostics, EachAccessOfARaceHasItsOwnFrames) {
  const auto accesses = race_reports(
      "WARNING: ThreadSanitizer: data race (pid=7)\n"
      "  Write of size 8 at 0x7f by thread T1:\n    #0 main._omp_fn.0 /p/m.c:8 (a.out+0x12)\n"
      "    #1 <null> <null> (libgomp.so.1+0x1c)\n\n"
      "  Previous read of size 8 at 0x7f by main thread:\n    #0 f(int, int) /p/m.c:9:3 "
      "(a.out+0x3)\n\n"
      "  Thread T1 (tid=9, running) created by main thread at:\n    #1 main /p/m.c:6 "
      "(a.out+0x1)\n");
  ASSERT_EQ(accesses.size(), 2);
  EXPECT_THAT(places_in(accesses[0]), ElementsAre("/p/m.c:8"));
  EXPECT_THAT(places_in(accesses[1]), ElementsAre("/p/m.c:9"));
}

TEST(Diagnostics, TheDevicesSanitizerNamesBothSidesOfARace) {
  EXPECT_THAT(
      places_in(device_sanitizer_reports(
          "========= Warning: Race reported between Write access at k(float *)+0x1f0 in m.cu:16\n"
          "=========     and Read access at k(float *)+0x1a0 in m.cu:15 [64 hazards]\n")),
      ElementsAre("m.cu:16", "m.cu:15"));
}

}  // namespace
}  // namespace fpmatrix::explain
