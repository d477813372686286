#include <gmock/gmock.h>

#include <random>

#include "driver/attribute/flags/trigger_search.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {
namespace {

using program::Changes;
using testing::ElementsAre;

const FlagRules& rules_of(const std::string& family) {
  return flag_rules({.family = family, .version = "12.2.0"}, program::Language::c);
}

Choices pool_between(const std::string& a, const std::string& b,
                     const std::string& family = "gcc") {
  const FlagRules& rules = rules_of(family);
  const auto configuration = [&](const std::string& text) {
    return ResolvedCommand{shell_split(text), resolve(shell_split(text), rules)};
  };
  return choices_between(configuration(a), configuration(b), rules);
}

TEST(MinimalSubset, FindsWhatIsNeededInLogarithmicallyManyTests) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t count = 1 + random() % 20000;
    std::set<std::size_t> needed;
    for (int k = 0; k <= round % 4; ++k) needed.insert(random() % count);
    std::size_t tests = 0;
    const auto found = minimal_subset(count, [&](const Subset& subset, const Subset*) {
      ++tests;
      return std::includes(subset.begin(), subset.end(), needed.begin(), needed.end());
    });
    ASSERT_EQ(found, Subset(needed.begin(), needed.end()));
    ASSERT_LE(tests, (needed.size() + 1) * (std::bit_width(count) + 2));
  }
}

TEST(MinimalSubset, PrefersEarlierItemsAndAdmitsFailure) {
  const auto either = [](const Subset& s, const Subset*) {
    return contains(s, 3U) || contains(s, 7U);
  };
  EXPECT_EQ(minimal_subset(9, either), Subset{3});
  EXPECT_EQ(minimal_subset(3, either), std::nullopt);
  EXPECT_EQ(minimal_subset(0, either), std::nullopt);
}

TEST(Choices, OpenUmbrellasAndRespectTheirOrder) {
  EXPECT_THAT(appended_flags(pool_between("-Ofast", "-O3 -ffast-math -fsigned-zeros -g -Wall")),
              ElementsAre("-fsigned-zeros"));
  EXPECT_THAT(pool_between("-O2", "-Ofast -O2"), testing::IsEmpty());
  EXPECT_THAT(appended_flags(pool_between("-std=c11", "-std=gnu11")),
              ElementsAre("-std=gnu11", "-ffp-contract=fast", "-fexcess-precision=fast"));
}

TEST(Choices, AFlagWithNoOppositeIsDropped) {
  const Choices candidates =
      pool_between("--fmad false -use_fast_math", "-fmad=false -ftz=true", "nvcc");
  EXPECT_THAT(
      edited({"--fmad", "false", "-use_fast_math"}, candidates, Phase::compile, rules_of("nvcc")),
      ElementsAre("--fmad", "false", "-prec-div=true", "-prec-sqrt=true"));
}

/// A program in which each output changes once all the flags of its entry are on.
std::vector<Strings> triggers_in(const std::vector<Strings>& needs, const Changes& of_b) {
  const FlagExperiment experiment = [&](const Choices& choices, const Choices*) {
    const Settings settings = resolve(appended_flags(choices), rules_of("gcc"));
    Changes changes;
    for (std::size_t i = 0; i < needs.size(); ++i) {
      if (std::all_of(needs[i].begin(), needs[i].end(), [&](const std::string& flag) {
            return settings.at(setting_of(flag, rules_of("gcc"))) == flag;
          })) {
        changes.push_back({{0, static_cast<int>(i), 0}, 1});
      }
    }
    return std::optional(changes);
  };
  std::vector<Strings> found;
  for (const Trigger& trigger :
       find_triggers(pool_between("", "-ffast-math"), {}, of_b, experiment)) {
    found.push_back(appended_flags(fewest_flags(trigger.all(), experiment)));
  }
  return found;
}

const Changes both_outputs{{{0, 0, 0}, 1}, {{0, 1, 0}, 1}};

TEST(Triggers, IndependentOnesAreFoundApart) {
  EXPECT_THAT(triggers_in({{"-freciprocal-math"}, {"-ffinite-math-only"}}, both_outputs),
              ElementsAre(Strings{"-ffinite-math-only"}, Strings{"-freciprocal-math"}));
}

TEST(Triggers, OneMayNeedAnEarlierOnesFlag) {
  const Strings regrouping{"-fno-signed-zeros", "-fassociative-math"};
  EXPECT_THAT(triggers_in({{"-fno-signed-zeros"}, regrouping}, both_outputs),
              ElementsAre(Strings{"-fno-signed-zeros"}, regrouping));
}

TEST(Triggers, AnOutputThatBLeavesAloneIsNoClue) {
  EXPECT_THAT(triggers_in({{"-freciprocal-math"}, {"-ffinite-math-only"}}, {both_outputs.front()}),
              ElementsAre(Strings{"-freciprocal-math"}));
}

}  // namespace
}  // namespace fpmatrix::explain
