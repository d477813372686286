#include <gmock/gmock.h>

#include "driver/code/formula.hpp"
#include "tests/unit/code/compiled.hpp"

namespace fpmatrix::code {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class DeviceCode : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_tool("nvcc") || !find_tool("nvdisasm")) GTEST_SKIP() << "needs nvcc and nvdisasm";
  }

  static const std::pair<Listing, Listing>& listings() {
    static const auto built = [] {
      const ScratchFolder scratch;
      output_of({*find_tool("nvcc"), "-arch=sm_80", "-lineinfo", "-cubin", "--keep",
                 programs_folder() / "device.cu"},
                scratch.path());
      return std::pair(listing_of(View::ptx, scratch.path() / "device.ptx"),
                       listing_of(View::sass, scratch.path() / "device.cubin"));
    }();
    return built;
  }

  static Instructions ptx(const std::string& symbol) {
    return with_callees(listings().first, symbol);
  }

  static Instructions sass(const std::string& symbol) {
    Instructions code = with_callees(listings().second, symbol);
    settle_with_ptx(ptx(symbol), code);
    return code;
  }

  static Instructions contractions(const Instructions& code) {
    return those(of_kind(code, Operation::fused),
                 [](const Instruction& one) { return !one.internal; });
  }

  static Strings formula(const Instructions& code) {
    const Formulas found = derive_formulas(code, {{"a"}, {"b"}, {"out"}});
    return found.formulas.empty() ? Strings{} : found.formulas[0].lines;
  }
};

TEST_F(DeviceCode, ShowsTheFusionThatPtxasMakes) {
  for (const auto& [symbol, caller] : {std::pair("late", 11), std::pair("late_half", 14)}) {
    EXPECT_THAT(contractions(ptx(symbol)), IsEmpty());
    EXPECT_TRUE(of_kind(ptx(symbol), Operation::add).at(0).may_fuse);
    const Instructions fusions = late_fusions(ptx(symbol), sass(symbol));
    ASSERT_THAT(fusions, SizeIs(1));
    EXPECT_THAT(line_numbers(fusions[0]), Contains(7));
    EXPECT_EQ(fusions[0].lines.back().line, caller);
    EXPECT_THAT(formula(ptx(symbol)), ElementsAre("out = rn(rn?(a[0]*b[0]) - rn?(a[1]*b[1]))"));
    EXPECT_THAT(formula(sass(symbol)), ElementsAre("out = fma(a[0], b[0], -rn(a[1]*b[1]))"));
  }
  EXPECT_THAT(late_fusions(ptx("cube"), sass("cube")), IsEmpty());
}

TEST_F(DeviceCode, CountsOnlyTheUsersFmasAsContraction) {
  const std::map<std::string, std::size_t> expected{
      {"cube", 1},    {"quotient", 0},         {"quotient_then_fma", 1},
      {"library", 0}, {"library_then_fma", 2}, {"horner", 3}};
  for (const auto& [symbol, count] : expected) {
    EXPECT_EQ(contractions(ptx(symbol)).size(), count) << symbol;
    EXPECT_EQ(contractions(sass(symbol)).size(), count) << symbol;
  }
  EXPECT_GT(of_kind(sass("quotient"), Operation::fused).size(), 8U);
  EXPECT_THAT(contractions(with_callees(listings().second, "quotient")), IsEmpty());
}

TEST_F(DeviceCode, TellsAnApproximationFromTheStartOfADivision) {
  const auto rough = [](const Instruction& one) { return one.approximate && !one.internal; };
  EXPECT_THAT(those(ptx("rough"), rough), SizeIs(1));
  EXPECT_THAT(those(sass("rough"), rough), SizeIs(1));
  EXPECT_THAT(those(sass("quotient"), rough), IsEmpty());
  EXPECT_THAT(those(sass("library"), rough), IsEmpty());
}

TEST_F(DeviceCode, HasTheSameFormulaInBothViewsOrNone) {
  EXPECT_THAT(formula(ptx("cube")), ElementsAre("out = fma(rn(a*a), a, a)"));
  EXPECT_EQ(formula(sass("cube")), formula(ptx("cube")));
  EXPECT_THAT(formula(ptx("horner")),
              ElementsAre("out = fma(fma(fma(0.3f, a, 0.7f), a, 1.9f), a, 0.1f)"));
  EXPECT_EQ(formula(sass("horner")), formula(ptx("horner")));
  EXPECT_THAT(formula(ptx("library_then_fma")), IsEmpty());
  EXPECT_THAT(formula(sass("quotient_then_fma")), IsEmpty());
}

TEST(SassReader, ClassifiesArithmeticOnUniformRegisters) {
  const Instructions code = parse_listing(View::sass, R"(
        .type f,@function
f:
        /*0000*/ UFFMA UR4, UR4, UR5, UR6 ;
        /*0010*/ UFMUL UR4, UR4, UR5 ;
        /*0020*/ UFADD UR4, UR4, UR5 ;
)")
                                .functions.at("f");
  ASSERT_THAT(code, SizeIs(3));
  EXPECT_EQ(code[0].operation, Operation::fused);
  EXPECT_EQ(code[1].operation, Operation::multiply);
  EXPECT_EQ(code[2].operation, Operation::add);
}

TEST(SassReader, DoesNotCountAnFmaWithNeutralOperandsAsFused) {
  const Listing listing = parse_listing(View::sass, R"(
        .type f,@function
f:
        /*0000*/ HFMA2.MMA R7, -RZ, RZ, 0.96630859375, -0.0022525787353515625 ;
        /*0010*/ HFMA2.BF16_V2 R0, R0.H0_H0, 1, 1, R1.H0_H0 ;
        /*0020*/ HFMA2.MMA R0, R0, R1, -RZ ;
        /*0030*/ HFMA2.BF16_V2 R0, R0, R1, -0, -0 ;
        /*0040*/ HFMA2 R0, R0, R1, 1, 1 ;
        /*0050*/ HADD2.F32 R0, -RZ, R0.H0_H0 ;
        /*0060*/ @!P0 FFMA.FTZ R0, R0, R1, R2 ;
)");
  std::vector<Operation> operations;
  for (const Instruction& one : listing.functions.at("f")) operations.push_back(one.operation);
  EXPECT_THAT(operations,
              ElementsAre(Operation::move, Operation::add, Operation::multiply, Operation::multiply,
                          Operation::fused, Operation::convert, Operation::fused));
  EXPECT_TRUE(listing.functions.at("f").back().flushes);
}

TEST(PtxReader, ReadsInlineAssemblyAndCalls) {
  const Listing listing = parse_listing(View::ptx, R"(
.func (.param .b32 result) helper
(
	.param .b32 helper_param_0
)
;
.visible .entry f()
{
	.loc 1 4 2
	{.reg .b16 c;
  mov.b16 c, 0x8000U;
  fma.rn.bf16 %rs1,%rs2,%rs3,c;}
	call.uni (retval0),
	helper,
	(
	param0
	);
}
.func (.param .b32 result) helper(
	.param .b32 helper_param_0
)
{
	div.full.ftz.f32 %f1, %f2, %f3;
}
	.file 1 "/a b/c.cu"
)");
  const Instructions code = with_callees(listing, "f");
  ASSERT_THAT(code, SizeIs(4));
  EXPECT_EQ(code[1].operation, Operation::multiply);
  EXPECT_THAT(code[1].lines, ElementsAre(SourceLine{"/a b/c.cu", 4}));
  EXPECT_TRUE(code[3].approximate && code[3].flushes);
}

}  // namespace
}  // namespace fpmatrix::code
