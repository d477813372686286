#include "driver/subject/program/precompiled.hpp"

#include <gmock/gmock.h>

namespace fpmatrix::program {
namespace {

TEST(LeadingHeaders, AreFoundPastCommentsAndBlankLines) {
  EXPECT_EQ(leading_headers("/* a\n licence */\r\n\n// why\n# include <vector> // x\r\n"
                            "#include<cmath>\nint x;\n#include <map>\n"),
            (Strings{"vector", "cmath"}));
}

TEST(LeadingHeaders, EndAtAnythingThatCouldChangeTheNext) {
  for (const std::string line :
       {"#define _GLIBCXX_DEBUG", "#include \"mine.hpp\"", "#include <cassert>", "#if 0",
        "#pragma STDC FP_CONTRACT OFF", "/* a */ int x;", "// goes on \\"}) {
    EXPECT_EQ(leading_headers("#include <cmath>\n" + line + "\n#include <vector>\n"),
              Strings{"cmath"})
        << line;
  }
}

}  // namespace
}  // namespace fpmatrix::program
