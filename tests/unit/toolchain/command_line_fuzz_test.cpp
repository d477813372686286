#include <gtest/gtest.h>

#include "driver/toolchain/choices.hpp"
#include "tests/unit/mutation.hpp"

namespace fpmatrix::toolchain {
namespace {

Mutator command_lines() {
  return {{"-O2 -ffast-math -fno-finite-math-only -march=haswell -D X=1 -I inc main.c -o main",
           "-Ofast -ffp-contract=off --param a=2 -isystem/usr -Xclang -include -Xclang a.h -UX",
           "--fmad false -arch=sm_90 -Xcompiler -O2,-mfma -use_fast_math '-DS=\"a b\"' -mllvm -x"},
          {" ", "=", ",", "-", "'", "\"", "\\", " '' ", " -D", " -O", " -f", " -mno-",
           " -Xcompiler=", " -Xclang ", " --param", " -ffp-model=fast "}};
}

const FlagRules& random_rules(Mutator& mutator) {
  const Family& family = families()[mutator.below(families().size())];
  return flag_rules({.family = family.name, .version = "12"}, Language::cxx);
}

TEST(CommandLineFuzz, QuotingRoundTrips) {
  command_lines().run(2000, [](const std::string& line) {
    const Strings words = unless_refused([&] { return shell_split(line); }).value_or(Strings{line});
    EXPECT_EQ(shell_split(shell_join(words)), words);
  });
}

TEST(CommandLineFuzz, ParsingKeepsEveryWord) {
  Mutator mutator = command_lines();
  mutator.run(500, [&](const std::string& line) {
    const Strings words = unless_refused([&] { return shell_split(line); }).value_or(Strings{line});
    const Family& family = families()[mutator.below(families().size())];
    Strings typed;
    for (const Argument& argument : parse_arguments(words, family)) append(typed, argument.typed);
    EXPECT_EQ(typed, words);
    EXPECT_LE(front_end_arguments(words, family).size(), words.size());
  });
}

TEST(CommandLineFuzz, OnlyDifferentSettingsGiveChoices) {
  Mutator mutator = command_lines();
  int with_choices = 0;
  mutator.run(40, [&](const std::string& line) {
    const FlagRules& rules = random_rules(mutator);
    const auto resolved = [&](const std::string& text) {
      return unless_refused([&] {
        return ResolvedCommand{shell_split(text), resolve(shell_split(text), rules)};
      });
    };
    const auto from = resolved(line);
    const auto to = resolved(mutator.next());
    if (!from || !to) return;
    EXPECT_TRUE(choices_between(*from, *from, rules).empty());
    const Choices choices = choices_between(*from, *to, rules);
    with_choices += !choices.empty();
    const Strings added = appended_flags(choices);
    const Strings flags = edited(from->words, choices, Phase::compile, rules);
    ASSERT_GE(flags.size(), added.size());
    EXPECT_TRUE(std::equal(added.rbegin(), added.rend(), flags.rbegin()));
  });
  EXPECT_GT(with_choices, 5);
}

}  // namespace
}  // namespace fpmatrix::toolchain
