#include <gmock/gmock.h>

#include "driver/subject/program/fortran.hpp"
#include "driver/subject/program/run_folder.hpp"
#include "support/error.hpp"

namespace fpmatrix::program {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Fortran, FindsWhichSourcesEachNeeds) {
  const auto needs =
      module_needs({"program p; USE Grid, only: n\nuse iso_c_binding\n! use kinds\nuser = 1",
                    "module grid ! the mesh\r\n  use :: kinds\n module procedure f",
                    "module kinds\nend module kinds", "submodule (grid) parts"});
  EXPECT_THAT(needs, ElementsAre(ElementsAre(1), ElementsAre(2), IsEmpty(), ElementsAre(1)));
}

TEST(Fortran, RefusesACircle) {
  EXPECT_THROW(module_needs({"module a\nuse b", "module b\nuse a"}), Error);
}

TEST(RunFolder, UndoesWhatARunDid) {
  const ScratchFolder user;
  const ScratchFolder scratch;
  write_file(user.path() / "data/in.txt", "1");
  write_file(user.path() / "gone.txt", "2");
  fs::create_directory_symlink(user.path(), user.path() / "data/circle");
  RunFolder folder(scratch.path(), find_data_files({.folder = user.path()}));
  folder.reset();
  const fs::path copy = folder.copy_of(user.path());
  write_file(copy / "data/in.txt", "9");
  write_file(copy / "new/out.txt", "3");
  fs::remove(copy / "gone.txt");
  folder.reset();
  EXPECT_EQ(read_file(copy / "data/in.txt") + read_file(copy / "gone.txt"), "12");
  EXPECT_FALSE(fs::exists(copy / "new"));
  EXPECT_EQ(read_file(user.path() / "data/in.txt"), "1");
}

TEST(RunFolder, ANamedFileIsCopiedHoweverLargeTheFolder) {
  const ScratchFolder user;
  for (int i = 0; i < 600; ++i) write_file(user.path() / std::to_string(i), "");
  write_file(user.path() / "z/named", "");
  write_file(user.path() / "z/quoted", "");
  write_file(user.path() / "main.c", R"(fopen("z/quoted", "r");)");
  const DataFiles data = find_data_files(
      {.folder = user.path(), .sources = {{"main.c", user.path()}}, .arguments = {"--in=z/named"}});
  EXPECT_FALSE(data.complete);
  EXPECT_THAT(data.named,
              testing::IsSupersetOf({user.path() / "z/named", user.path() / "z/quoted"}));
}

}  // namespace
}  // namespace fpmatrix::program
