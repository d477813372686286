#include "support/text.hpp"

#include <gmock/gmock.h>

#include <random>

#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix {
namespace {

TEST(Text, ShellSplitHonoursQuotesAndExpandsNothing) {
  EXPECT_EQ(shell_split(R"(gcc  -DA='x y' "-DB=\"$HOME\"" a\ b '')"),
            (Strings{"gcc", "-DA=x y", "-DB=\"$HOME\"", "a b", ""}));
  EXPECT_THROW(shell_split("gcc 'open"), Error);
}

TEST(Text, AnyWordsSurviveShellJoin) {
  std::mt19937 engine(1);
  const Strings pieces = {"a", " ", "'", "\"", "$x", "`", "\\", "*", ";", "é", "#", "~"};
  Strings words(60);
  for (std::string& word : words) {
    for (unsigned k = engine() % 5; k > 0; --k) word += pieces[engine() % pieces.size()];
  }
  EXPECT_EQ(shell_split(shell_join(words)), words);
  EXPECT_EQ(run_process({.words = {"sh", "-c", "printf '%s\\n' " + shell_join(words)}}).out,
            join(words, "\n") + "\n");
}

TEST(Text, UnknownNameSuggestsOnlyANearName) {
  EXPECT_EQ(unknown_name("axis", "contrct", {"opt", "contract"}),
            "unknown axis 'contrct'; did you mean 'contract'?");
  EXPECT_EQ(unknown_name("axis", "zzz", {"opt", "isa"}), "unknown axis 'zzz'; known: opt, isa");
}

}  // namespace
}  // namespace fpmatrix
