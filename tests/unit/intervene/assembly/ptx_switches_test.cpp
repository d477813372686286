#include "driver/intervene/assembly/ptx_switches.hpp"

#include "driver/intervene/assembly/ptx_rounding.hpp"
#include "support/resources.hpp"
#include "tests/unit/intervene/assembly/switched_program.hpp"

namespace fpmatrix::assembly {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A kernel that loads %f1 to %f3 and %fd1, runs the body, and stores %f9 and %fd9.
std::string ptx_module(const std::string& body) {
  return R"(.version 7.8
.target sm_90
.address_size 64
.visible .entry kernel(.param .u64 data)
{
  .reg .pred %p<2>;
  .reg .b16 %h<2>;
  .reg .f32 %f<10>;
  .reg .f64 %fd<10>;
  .reg .b64 %rd<2>;
  .loc 1 1 0
  ld.param.u64 %rd1, [data];
  ld.global.v4.f32 {%f1, %f2, %f3, %f9}, [%rd1];
  ld.global.v2.f64 {%fd1, %fd9}, [%rd1+16];
  setp.gt.f32 %p1, %f1, %f2;
)" + body +
         R"(
  st.global.f32 [%rd1], %f9;
  st.global.f64 [%rd1+8], %fd9;
  ret;
}
.file 1 "/src/kernel.cu"
.file 2 "/src/helper.cuh"
.section .debug_str
{
$L__info_string0:
.b8 102,0
}
)";
}

Strings strict_forms(const SwitchedPtx& ptx) {
  Strings forms;
  for (const PtxSite& site : ptx.sites()) forms.push_back(site.strict);
  return forms;
}

Strings unswitched_mnemonics(const SwitchedPtx& ptx) {
  Strings mnemonics;
  for (const PtxSite& site : ptx.unswitched()) mnemonics.push_back(site.mnemonic);
  return mnemonics;
}

SwitchedPtx fusion_module() {
  return {ptx_module(R"(.loc 1 5 3
  fma.rn.f64 	%fd9, %fd1, %fd9, 0d3FF0000000000000;
  .loc 1 6 3
  .loc 2 20 1, function_name $L__info_string0, inlined_at 1 6 3
  @!%p1 fma.rn.ftz.sat.f32 %f9, %f1, %f2, %f9;
  .loc 1 7 3
  mul.f32 %f4, %f1, %f3;
  neg.f32 %f5, %f4;
  @%p1 sub.f32 %f9, %f9, %f5;
  add.f32 %f6, %f1, %f2;
  mul.rn.f32 %f7, %f6, %f3;
  add.f32 %f9, %f7, %f9;
  fma.rn.f16 %h1, %h1, %h1, %h1;
  { fma.rn.f32 %f8, %f1, %f2, %f3; })"),
          ptx_module(""), SwitchKind::fusion};
}

SwitchedPtx estimate_module() {
  return {ptx_module(R"(div.approx.f32 %f4, %f1, %f2;
  div.full.ftz.f32 %f5, %f4, %f3;
  @%p1 sqrt.approx.f32 %f5, %f5;
  rcp.approx.ftz.f32 %f6, %f5;
  @%p1 rsqrt.approx.f32 %f9, %f6;
  ex2.approx.f32 %f9, %f9;
  rcp.approx.ftz.f64 %fd9, %fd1;)"),
          ptx_module(""), SwitchKind::estimate};
}

SwitchedPtx flush_module() {
  return {ptx_module(R"(@%p1 mul.ftz.f32 %f9, %f1, %f2;
  setp.lt.ftz.f32 %p1, %f9, %f3;
  cvt.ftz.f64.f32 %fd1, %f9;
  rcp.approx.ftz.f64 %fd9, %fd1;
  ex2.approx.ftz.bf16 %h1, %h1;)"),
          ptx_module(""), SwitchKind::flush};
}

TEST(PtxSwitches, FusedAndFusableInstructionsGetTheirOwnRoundings) {
  const SwitchedPtx ptx = fusion_module();
  ASSERT_THAT(strict_forms(ptx),
              ElementsAre("{ .reg .b64 fpm_step; mul.rn.f64 fpm_step, %fd1, %fd9;  "
                          "add.rn.f64 %fd9, fpm_step, 0d3FF0000000000000; }",
                          "{ .reg .b32 fpm_step; mul.rn.ftz.f32 fpm_step, %f1, %f2; "
                          "@!%p1 add.rn.ftz.sat.f32 %f9, fpm_step, %f9; }",
                          "@%p1 sub.rn.f32 %f9, %f9, %f5;"));
  EXPECT_THAT(unswitched_mnemonics(ptx), ElementsAre("fma.rn.f16", "fma.rn.f32"));
  EXPECT_EQ(ptx.sites()[1].function, "kernel");
  EXPECT_THAT(ptx.sites()[1].lines, ElementsAre(code::SourceLine{"/src/helper.cuh", 20},
                                                code::SourceLine{"/src/kernel.cu", 6}));
}

TEST(PtxSwitches, OnlyTheLineOfASiteThatIsOffChanges) {
  const SwitchedPtx ptx = fusion_module();
  const std::string all_on = ptx.text({true, true, true});
  auto lines = split_lines(all_on);
  EXPECT_THAT(std::string(lines[ptx.sites()[1].ptx_line - 1]), HasSubstr("@!%p1 fma"));
  lines[ptx.sites()[1].ptx_line - 1] = ptx.sites()[1].strict;
  EXPECT_EQ(split_lines(ptx.text({true, false, true})), lines);
}

TEST(PtxSwitches, EstimatesBecomeCorrectlyRounded) {
  const SwitchedPtx ptx = estimate_module();
  EXPECT_THAT(strict_forms(ptx),
              ElementsAre("div.rn.f32 %f4, %f1, %f2;", "div.rn.ftz.f32 %f5, %f4, %f3;",
                          "@%p1 sqrt.rn.f32 %f5, %f5;", "rcp.rn.ftz.f32 %f6, %f5;",
                          HasSubstr("sqrt.rn.f32 fpm_step, %f6; @%p1 rcp.rn.f32 %f9, fpm_step;")));
  EXPECT_THAT(unswitched_mnemonics(ptx), ElementsAre("ex2.approx.f32", "rcp.approx.ftz.f64"));
}

TEST(PtxSwitches, FlushingIsRemovedWhereItIsOptional) {
  const SwitchedPtx ptx = flush_module();
  EXPECT_THAT(strict_forms(ptx),
              ElementsAre("@%p1 mul.f32 %f9, %f1, %f2;", "setp.lt.f32 %p1, %f9, %f3;",
                          "cvt.f64.f32 %fd1, %f9;"));
  EXPECT_THAT(unswitched_mnemonics(ptx), ElementsAre("rcp.approx.ftz.f64", "ex2.approx.ftz.bf16"));
}

TEST(PtxSwitches, AnFmaThatTheProgramAsksForIsNoSite) {
  const std::string fma = "fma.rn.f32 %f9, %f1, %f2, %f9;\n";
  const std::string asked = ".loc 2 5 1\n" + fma;
  const auto with = [&](const std::string& more) {
    return SwitchedPtx(ptx_module(asked + more), ptx_module(asked), SwitchKind::fusion);
  };
  EXPECT_EQ(with("").sites().size() + with("").unswitched().size(), 0U);
  EXPECT_EQ(with("fma.rn.f32 %f9, %f1, 0f40400000, %f9;").sites().size(), 1U);
  EXPECT_EQ(with(".loc 1 5 1\n" + fma).sites().size(), 1U);
  // Of two that look alike on one line, either could be the one that is asked for.
  EXPECT_THAT(with(fma).sites(), IsEmpty());
  EXPECT_EQ(with(fma).unswitched().size(), 1U);
}

TEST(PtxSwitches, TheStrictFormsAssemble) {
  const auto ptxas = find_tool("ptxas");
  if (!ptxas) GTEST_SKIP() << "ptxas is not installed.";
  const ScratchFolder folder;
  for (const SwitchedPtx& ptx : {fusion_module(), estimate_module(), flush_module()}) {
    write_file(folder.path() / "off.ptx", ptx.text(std::vector(ptx.sites().size(), false)));
    const Finished assembled = run_process({{*ptxas, "-arch=sm_90", "off.ptx"}, folder.path()});
    EXPECT_TRUE(assembled.ok()) << assembled.err;
  }
}

TEST(PtxRounding, RoundsBothWaysWhatWasRoundedToNearest) {
  const std::string original = ptx_module(R"(  add.ftz.f32 %f4, %f1, %f2;
  @%p1 div.rn.f32 %f9, %f4, %f3;
  add.rz.f32 %f9, %f9, %f1;
  div.approx.f32 %f9, %f9, %f1;
  fma.rn.f64 %fd9, %fd1, %fd9, 0d3FF0000000000000;
  sqrt.rn.f64 %fd9, %fd9;
  cvt.rn.f32.f64 %f9, %fd9;)");
  const std::string text = ptx_with_random_rounding(original, 1);
  for (const char* form : {"add.rp.ftz.f32", "div.rm.f32", "@%p1 selp.f32 %f9", "add.rz.f32 %f9",
                           "div.approx.f32 %f9", "fma.rm.f64", "sqrt.rp.f64", "cvt.rm.f32.f64"})
    EXPECT_THAT(text, HasSubstr(form));
  EXPECT_NE(text, ptx_with_random_rounding(original, 2));
  const auto ptxas = find_tool("ptxas");
  if (!ptxas) GTEST_SKIP() << "ptxas is not installed.";
  const ScratchFolder folder;
  write_file(folder.path() / "random.ptx", text);
  const Finished assembled = run_process({{*ptxas, "-arch=sm_90", "random.ptx"}, folder.path()});
  EXPECT_TRUE(assembled.ok()) << assembled.err;
}

}  // namespace
}  // namespace fpmatrix::assembly
