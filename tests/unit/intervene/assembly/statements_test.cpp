#include "driver/intervene/assembly/statements.hpp"

#include <gtest/gtest.h>

namespace fpmatrix::assembly {
namespace {

TEST(AssemblyStatements, KnowTheirFunctionAndLineAndLoseTheirComments) {
  const AssemblyFile file = parse_assembly(R"(	.file 1 "/src" "caf\303\251 #1.c" md5 0x12
	.type "f$0",@function # -- Begin function "f$0"
"f$0": # @"f$0"
	.loc 1 12 3
	.type f.cold, @function
f.cold:
	.string "a \" # b" # comment
	mulsd %xmm0, %xmm1 # "quoted"
)");
  const Statement& last = file.statements.back();
  EXPECT_EQ(last.operands, "%xmm0, %xmm1");
  EXPECT_EQ(last.function, "\"f$0\"");
  EXPECT_EQ(file.source_of(last), (code::SourceLine{"/src/caf\303\251 #1.c", 12}));
  EXPECT_EQ(file.statements[6].operands, R"("a \" # b")");
}

TEST(AssemblyStatements, FunctionsAreNamedAsInTheSource) {
  const std::map<std::string, std::string> names{
      {"step.constprop.0", "step"},
      {"_ZNK6Domain6resizeEi", "Domain::resize"},
      {"_ZNKR6Domain4sizeEv", "Domain::size"},
      {"_ZN12_GLOBAL__N_14stepEv", "step"},
      {"_Z8constantIdEvT_", "constant"},
      {"_Z14apply_operatorPdi", "apply_operator"},
      {"_Z13operator_normIdEdT_", "operator_norm"},
      {"_ZN3VecclEi", "Vec::operator()"},
      {"_ZltRK3VecS1_", "operator<"},
      {"_ZNK3VeccvdEv", "Vec::operator double"},
      {"_ZZ4mainENKUliE_clEi", "main::operator()"},
      {"\"_ZZ4mainENK3$_0clEi\"", "main::$_0::operator()"}};
  for (const auto& [symbol, name] : names) EXPECT_EQ(function_name(symbol, false), name);
  EXPECT_EQ(function_name("__solver_MOD_step._omp_fn.0", true), "step");
  EXPECT_EQ(function_name("daxpy_", true), "daxpy");
  EXPECT_EQ(function_name("MAIN__", true), "main");
}

}  // namespace
}  // namespace fpmatrix::assembly
