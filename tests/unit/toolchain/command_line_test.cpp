#include "driver/toolchain/command_line.hpp"

#include <gtest/gtest.h>

#include "driver/toolchain/program_names.hpp"

namespace fpmatrix::toolchain {
namespace {

Strings usual_spellings(const std::string& line, const char* family) {
  Strings spellings;
  for (const Argument& argument : parse_arguments(shell_split(line), family_named(family))) {
    spellings.push_back(join(argument.usual, " "));
  }
  return spellings;
}

TEST(CommandLine, JoinsEachOptionToItsValue) {
  EXPECT_EQ(
      usual_spellings("-D X=1 -I inc -isystem sys --param a=2 -O2 main.c -mllvm -O3 -I", "clang"),
      (Strings{"-DX=1", "-Iinc", "-isystem sys", "--param=a=2", "-O2", "main.c", "-mllvm -O3",
               "-I"}));
}

TEST(CommandLine, ReadsTheSpellingsOfItsOwnFamilyOnly) {
  const std::string line = "--fmad false --gpu-architecture=sm_90 -maxrregcount 50 -use_fast_math";
  EXPECT_EQ(usual_spellings(line, "nvcc"),
            (Strings{"-fmad=false", "-arch=sm_90", "-maxrregcount=50", "--use_fast_math"}));
  EXPECT_EQ(usual_spellings(line, "gcc"), shell_split(line));
}

TEST(CommandLine, KnowsTheValuesOfNvccsOptions) {
  EXPECT_EQ(usual_spellings(
                "--default-stream per-thread -diag-suppress 177 -Werror all-warnings -O 2", "nvcc"),
            (Strings{"--default-stream=per-thread", "-diag-suppress=177", "-Werror=all-warnings",
                     "-O2"}));
}

TEST(CommandLine, FindsAValueHoweverItIsAttached) {
  for (const char* line : {"-isystem /a=b", "-isystem/a=b", "-isystem=/a=b",
                           "--system-include /a=b", "--system-include=/a=b"}) {
    const std::vector<Argument> arguments = parse_arguments(shell_split(line), common_family());
    ASSERT_EQ(arguments.size(), 1U) << line;
    EXPECT_EQ(arguments[0].rule->means, "-isystem") << line;
    EXPECT_EQ(arguments[0].value, "/a=b") << line;
  }
}

TEST(CommandLine, OpensWhatIsHandedToTheHost) {
  const auto arguments =
      parse_arguments({"--compiler-options", "-O2,-mfma", "-O3"}, family_named("nvcc"));
  EXPECT_EQ(flags_for_host(arguments.at(0)), (Strings{"-O2", "-mfma"}));
  EXPECT_FALSE(flags_for_host(arguments.at(1)));
}

TEST(CommandLine, OpensWhatIsHandedToTheFrontEnd) {
  const auto arguments = front_end_arguments(
      shell_split("-Xclang -include -Xclang a.h -Xpreprocessor -DX"), common_family());
  ASSERT_EQ(arguments.size(), 2U);
  EXPECT_EQ(arguments[0].usual, (Strings{"-include", "a.h"}));
  EXPECT_TRUE(arguments[1].is("-D"));
}

TEST(ProgramNames, TellTheFamilyAndTheLanguage) {
  EXPECT_EQ(family_of_program("/usr/bin/clang++-16").name, "clang");
  EXPECT_EQ(family_of_program("x86_64-linux-gnu-g++-12").name, "gcc");
  EXPECT_EQ(family_of_program("cc").name, "gcc");
  EXPECT_EQ(language_of_program("gfortran-12"), Language::fortran);
  EXPECT_EQ(with_family_name("clang++-15"), "clang-15");
  for (const char* name : {"cc", "aarch64-linux-gnu-gcc-12", "nvcc", "icpx"})
    EXPECT_TRUE(names_compiler(name)) << name;
  for (const char* name : {"gcc-ar-12", "clang-tidy", "ld"})
    EXPECT_FALSE(names_compiler(name)) << name;
}

}  // namespace
}  // namespace fpmatrix::toolchain
