#include <gtest/gtest.h>

#include "driver/build/depfile.hpp"
#include "tests/unit/mutation.hpp"

namespace fpmatrix::build {
namespace {

Mutator depfiles() {
  return {{"a.o: /src/a.c /usr/include/stdio.h \\\n /src/my\\ file.h inc/$$x\\#1.h\n/src/a.h:\n"},
          {" ", ":", "\\", "\n", "\\\n", "$", "#", "'", "/", ".."}};
}

TEST(DepfileFuzz, AnyTextGivesNamesWithoutLineBreaks) {
  const ScratchFolder scratch;
  depfiles().run(500, [&](const std::string& text) {
    write_file(scratch.path() / "a.d", text);
    for (const std::string& name : read_depfile(scratch.path() / "a.d")) {
      EXPECT_FALSE(name.empty() || has_text(name, "\n"));
    }
  });
}

TEST(DepfileFuzz, EscapedNamesRoundTripAndStayReachable) {
  const ScratchFolder scratch;
  const fs::path depfile = scratch.path() / "a.d";
  depfiles().run(200, [&](std::string name) {
    // A Make rule cannot spell these.
    std::erase_if(name, [](char c) { return c == '\n' || c == '\\' || c == '\0'; });
    name += ".h";
    const std::string escaped =
        replace_all(replace_all(replace_all(name, "$", "$$"), " ", "\\ "), "#", "\\#");
    write_file(depfile, "a.o: /a.c \\\n " + escaped + "\n");
    ASSERT_EQ(read_depfile(depfile), (Strings{"/a.c", name}));
    const Strings plain = make_depfile_plain(depfile, "/project");
    ASSERT_EQ(read_depfile(depfile), plain);
    if (plain.at(1) != name) {
      EXPECT_EQ(fs::read_symlink(scratch.path() / plain[1]), fs::path("/project") / name);
    }
  });
}

}  // namespace
}  // namespace fpmatrix::build
