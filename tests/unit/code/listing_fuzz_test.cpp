#include <gtest/gtest.h>

#include "driver/code/diff.hpp"
#include "driver/code/formula.hpp"
#include "driver/code/reader.hpp"
#include "tests/unit/code/compiled.hpp"
#include "tests/unit/mutation.hpp"

namespace fpmatrix::code {
namespace {

class ListingFuzz : public testing::TestWithParam<View> {
 protected:
  static std::string sample() {
    return read_file(programs_folder() / "../listings" /
                     fmt::format("sum.{}", view_name(GetParam())));
  }

  static Mutator listings() {
    return {{sample()},
            {"\n",
             "\t",
             " ",
             ",",
             ",,",
             ";",
             ":",
             ".",
             "(",
             ")",
             "{",
             "}",
             "[",
             "]",
             "<",
             ">",
             "%",
             "@",
             "$",
             "-",
             "\"",
             "0x",
             "ffffffffffffffff",
             "7fffffffffffffff",
             "99999999999",
             "%st(9)"}};
  }
};

TEST_P(ListingFuzz, AnyTextIsReadWithItsJumpsInRange) {
  ASSERT_FALSE(
      of_kind(with_callees(parse_listing(GetParam(), sample()), "f"), Operation::fused).empty());
  listings().run(150, [](const std::string& text) {
    for (const auto& [symbol, code] : parse_listing(GetParam(), text).functions) {
      for (std::size_t at = 0; at < code.size(); ++at) EXPECT_LE(at + code[at].jump, code.size());
    }
  });
}

TEST_P(ListingFuzz, CodeHasNoDiffWithItself) {
  listings().run(20, [](const std::string& text) {
    const Instructions code = with_callees(parse_listing(GetParam(), text), "f");
    const Instructions again = with_callees(parse_listing(GetParam(), text + "\n"), "f");
    EXPECT_EQ(signature(code), signature(again));
    EXPECT_FALSE(diff_instructions(code, again).changed());
    for (const Formula& formula : derive_formulas(code).formulas)
      EXPECT_FALSE(formula.lines.empty());
  });
}

TEST_P(ListingFuzz, AMalformedInstructionIsKeptAndTraced) {
  const std::map<View, std::pair<std::string, Strings>> functions = {
      {View::x86,
       {"Disassembly of section .text:\n0 <f>:\n 0:\tHERE\n",
        {"add %,%eax", "vextractf64x4 $1,%xmm1,%xmm2", "vcvtps2pd %xmm0,(%rsp)", "fxch %st(77)",
         "pop 2147483647", "vmovaps %zmm0,%zmm2147483647", "vaddps (%rax){1to0},%zmm0,%zmm0",
         "vextractf128 $2147483647,%ymm0,%xmm2"}}},
      {View::ptx,
       {".entry f()\n{\nHERE;\n}\n", {"ld. %r1, [%rd1]", "cvt %f1, %r1", "mov.b64 %rd1, {}"}}},
      {View::sass,
       {".type f,@function\nf:\n/*0*/ HERE;\n",
        {"MUFU R0, R1", "MOV R0, UR2147483647", "HFMA2 R0, R1,, 1, R2"}}}};
  const auto& [function, instructions] = functions.at(GetParam());
  for (const std::string& text : instructions) {
    const Instructions code =
        with_callees(parse_listing(GetParam(), replace_all(function, "HERE", text)), "f");
    EXPECT_EQ(code.at(0).text, text);
    EXPECT_FALSE(diff_instructions(code, code).changed()) << text;
    EXPECT_TRUE(derive_formulas(code).formulas.empty()) << text;
  }
}

INSTANTIATE_TEST_SUITE_P(Views, ListingFuzz, testing::Values(View::x86, View::ptx, View::sass),
                         [](const auto& view) { return view_name(view.param); });

}  // namespace
}  // namespace fpmatrix::code
