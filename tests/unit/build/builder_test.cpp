#include "driver/build/builder.hpp"

#include <gmock/gmock.h>

#include <chrono>

namespace fpmatrix::build {
namespace {

class Building : public testing::Test {
 protected:
  Building() {
    write_file(header, "#define VALUE 1\n");
    write_file(source, "#include \"value.h\"\nVALUE\n");
  }

  [[nodiscard]] Step preprocess(const std::string& identity = "one") const {
    return {.name = "text.i",
            .command = {"g++", "-E", "-P", source, "-MD", "-MF", depfile_word, "-MT", target_word,
                        "-o", output_word},
            .inputs = {source},
            .tool_identity = identity};
  }

  /// As a new invocation would. Returns how many commands that took.
  int build_afresh(const Step& step) {
    Builder builder(folder / "work", 1);
    output = builder.add(step);
    builder.build("");
    outcome = builder.outcome(output);
    return builder.commands_run().empty() ? 0 : builder.commands_run().begin()->second;
  }

  ScratchFolder scratch;
  fs::path folder = scratch.path() / "a b$x é";
  fs::path header = folder / "value.h";
  fs::path source = folder / "main file.cpp";
  fs::path output;
  Outcome outcome;
};

TEST_F(Building, RebuildsOnlyForAChangedHeaderOrTool) {
  EXPECT_EQ(build_afresh(preprocess()), 1);
  EXPECT_EQ(read_file(output), "1\n");
  EXPECT_EQ(build_afresh(preprocess()), 0);

  write_file(header, "#define VALUE 2\n");
  fs::last_write_time(header, fs::last_write_time(output) + std::chrono::milliseconds(1));
  EXPECT_EQ(build_afresh(preprocess()), 1);
  EXPECT_EQ(read_file(output), "2\n");
  EXPECT_EQ(build_afresh(preprocess("two")), 1);
}

TEST_F(Building, AFailureCostsOnlyTheStepsThatNeedIt) {
  Builder builder(folder / "work", 1);
  const fs::path bad = builder.add({"bad.o", {"sh", "-c", "echo broken >&2; exit 1"}});
  const fs::path after = builder.add({"after.exe", {"cat", bad}, {bad}});
  const fs::path good = builder.add({"good.txt", {"echo", "$HOME; 'it'"}});
  builder.build("");
  EXPECT_FALSE(builder.outcome(after).ok);
  EXPECT_EQ(builder.outcome(after).log, "broken\n");
  EXPECT_EQ(read_file(good), "$HOME; 'it'\n");
}

TEST_F(Building, OnlyARememberedFailureIsNotTriedAgain) {
  Step refused{"probe.o", {"sh", "-c", "echo no >&2; exit 1", depfile_word}};
  EXPECT_EQ(build_afresh(refused) + build_afresh(refused), 2);
  refused.remember_failure = true;
  EXPECT_EQ(build_afresh(refused) + build_afresh(refused), 1);
  EXPECT_FALSE(outcome.ok);
  EXPECT_EQ(outcome.log, "no\n");
}

TEST(Builder, AStepInAnotherFolderIsRedoneOnlyWhenItsHeaderChanges) {
  const ScratchFolder scratch;
  const fs::path sources = scratch.path() / "user's $ources";
  write_file(sources / "a.c", "#include \"sub dir/a.h\"\n");
  write_file(sources / "sub dir/a.h", "int a;\n");
  const auto compilations = [&] {
    Builder builder(scratch.path() / "work", 1);
    builder.add({.name = "a.o",
                 .command = {"gcc", "-MD", "-MF", depfile_word, "-MT", target_word, "-c", "a.c",
                             "-o", output_word},
                 .folder = sources});
    builder.build("");
    return builder.commands_run().size();
  };
  EXPECT_EQ(compilations(), 1);
  EXPECT_EQ(compilations(), 0);
  fs::last_write_time(sources / "sub dir/a.h",
                      fs::file_time_type::clock::now() + std::chrono::seconds(5));
  EXPECT_EQ(compilations(), 1);
}

}  // namespace
}  // namespace fpmatrix::build
