#include "driver/subject/program/comparison.hpp"

#include <gmock/gmock.h>

#include "driver/subject/program/fields.hpp"
#include "driver/subject/program/noise.hpp"

namespace fpmatrix::program {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Run printing(const std::string& text) {
  return {.streams = {text}};
}

Places differing(const std::string& a, const std::string& b,
                 const ComparisonOptions& comparison_options = {}) {
  return places_of(Comparison(printing(a), {}, comparison_options).changes(printing(b)));
}

TEST(Fields, FindsNumbersOfEverySpelling) {
  EXPECT_THAT(
      split_fields("x1=-1.5e-3,0x1.8p+1 (1.0D+02) -nan +Inf info .5 7ms 1.0-2.0").numbers,
      ElementsAre("-1.5e-3", "0x1.8p+1", "1.0D+02", "-nan", "+Inf", ".5", "7", "1.0", "-2.0"));
}

TEST(Fields, ComparesValuesAndNotSpellings) {
  EXPECT_TRUE(same_number("0x1.8p+1", "0.3D+01", 0));
  EXPECT_TRUE(same_number("-nan", "NaN", 0));
  EXPECT_TRUE(same_number("inf", "+Infinity", 0));
  EXPECT_FALSE(same_number("0", "-0", 0));
  EXPECT_FALSE(same_number("inf", "1e308", 0.5));
  EXPECT_FALSE(same_number("nan", "1", 1e9));
  EXPECT_FALSE(same_number("1e99999", "2e99999", 0));
  EXPECT_FALSE(same_number("1.000000000000000000000000000000001", "1.0", 0));
}

TEST(Comparison, IgnoresPaddingAndLineEnds) {
  EXPECT_THAT(differing("a  b =  1.50\r\n", "a b = 1.5\n"), IsEmpty());
}

TEST(Comparison, TellsTextAndEachNumberApart) {
  EXPECT_THAT(differing("1 2 yes\n", "1 3 no\n"),
              ElementsAre(OutputPlace{0, 1, OutputPlace::text}, OutputPlace{0, 1, 1}));
}

TEST(Comparison, ALongerLogDoesNotShiftWhatFollows) {
  EXPECT_THAT(differing("step 1\nsum 4\n", "step 1\nstep 2\nsum 4\n"),
              ElementsAre(OutputPlace{0, 0, OutputPlace::extra_lines},
                          OutputPlace{0, 0, OutputPlace::line_count}));
}

TEST(Comparison, AnIgnoredLineMayBeOnOneSideOnly) {
  EXPECT_THAT(differing("debug 1\nsum 4\n", "sum 5\n", {{"^debug"}}),
              ElementsAre(OutputPlace{0, 2, 0}));
}

TEST(Comparison, TwoRunsThatWereStoppedAreAlike) {
  const program::Run hang{.finished = false, .ending = "timed out", .streams = {""}};
  const program::Run flood{.finished = false, .ending = "stopped", .streams = {""}};
  EXPECT_THAT(Comparison(hang, {}, {}).changes(flood), IsEmpty());
  EXPECT_THAT(places_of(Comparison(printing("1\n"), {}, {}).changes(hang)),
              ElementsAre(OutputPlace{}));
}

Noise noise_in(const std::string& text, const Places& moved, bool reads_clock = true) {
  return classify_noise(Comparison(printing(text), {}, {}), moved, {}, {reads_clock});
}

TEST(Noise, TellsATimingFromAResultOnOneLine) {
  const Noise noise = noise_in("sum 1.25 in 3.5 ms\n", {{0, 1, 0}, {0, 1, 1}});
  EXPECT_THAT(noise.results, ElementsAre(OutputPlace{0, 1, 0}));
  EXPECT_THAT(noise.incidental, ElementsAre(OutputPlace{0, 1, 1}));
}

TEST(Noise, AColumnsHeadingIsItsLabel) {
  const Noise noise =
      noise_in("n error time (s)\n1 0.5 0.01\n2 0.25 0.02\n", {{0, 3, 2}, {0, 3, 1}});
  EXPECT_THAT(noise.incidental, ElementsAre(OutputPlace{0, 3, 2}));
}

TEST(Noise, NoLabelMasksANumberThatDidNotMove) {
  const Noise noise =
      noise_in("elapsed 0.00 s\nhit the wall: 1\n[12:00:01] 41 steps\n", {{0, 3, 2}});
  EXPECT_THAT(noise.incidental, ElementsAre(OutputPlace{0, 3, 2}));
  EXPECT_THAT(noise.results, IsEmpty());
}

TEST(Comparison, ADatesWordsAreApartFromTheRestOfTheLine) {
  EXPECT_THAT(differing("Tue Dec 1 good\n", "Wed Jan 1 good\n"),
              ElementsAre(OutputPlace{0, 1, OutputPlace::date_words}));
  EXPECT_THAT(differing("Tue Dec 1 good\n", "Wed Jan 1 bad\n"),
              ElementsAre(OutputPlace{0, 1, OutputPlace::text}));
}

TEST(Fields, AChecksumIsNotANumber) {
  EXPECT_FALSE(same_number("00e1", "00e7", 0));
  EXPECT_FALSE(same_number("1e10", "10e9", 0.1));
  EXPECT_FALSE(same_number("0100", "01e2", 0));
  EXPECT_FALSE(same_number("0x10000000000000001", "0x10000000000000000", 0));
  EXPECT_TRUE(same_number("1e+10", "10e+9", 0));
}

TEST(Noise, WithoutAClockNothingIsATimer) {
  EXPECT_THAT(noise_in("mean time 1.5\n", {{0, 1, 0}}, false).results,
              ElementsAre(OutputPlace{0, 1, 0}));
}

}  // namespace
}  // namespace fpmatrix::program
