#include "driver/plan/plan.hpp"

#include <gmock/gmock.h>

#include <set>

#include "support/error.hpp"

namespace fpmatrix::plan {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<toolchain::Compiler> installed = {
    {"gcc-12", "gcc", "12.2"}, {"clang-14", "clang", "14.0"}, {"nvcc-13", "nvcc", "13.0"}};

Configuration variant(const std::string& id) {
  return parse_variant(id, installed, catalog());
}

Strings planned_ids(const char* matrix, const Selection& selection = {}) {
  Strings ids;
  for (const Configuration& configuration :
       make_plan(parse_matrix(Json::parse(matrix), catalog()), selection, installed, catalog())) {
    ids.push_back(configuration.id());
  }
  return ids;
}

TEST(Plan, TheDefaultMatrixHasAControlledPairOnEveryAxis) {
  const auto plan = make_plan(load_matrix("default", catalog()), {}, installed, catalog());
  const std::set<Configuration> planned(plan.begin(), plan.end());
  std::map<std::string, int> sizes;
  for (const Configuration& configuration : plan) ++sizes[configuration.axis_set().backend];
  EXPECT_GE(sizes["host"], 100);
  EXPECT_GE(sizes["cuda"], 16);
  for (const toolchain::Compiler& compiler : installed) {
    for (const Axis& axis : catalog().axes_of(compiler.family).axes) {
      const bool paired = std::any_of(plan.begin(), plan.end(), [&](const Configuration& c) {
        return &c.compiler() == &compiler && c.choices().contains(axis.name) &&
               planned.contains(c.without(axis));
      });
      // The compilers matrix has the defaults, which here would only repeat a choice of `contract`.
      EXPECT_EQ(paired, !axis.undo_only && axis.name != "defaults")
          << compiler.id << " " << axis.name;
    }
  }
}

TEST(Plan, TheFullMatrixHoldsTheDefaultAndIdsReadBack) {
  const auto full = make_plan(load_matrix("full", catalog()), {}, installed, catalog());
  const std::set<Configuration> all(full.begin(), full.end());
  EXPECT_EQ(all.size(), full.size());
  for (const auto& c : make_plan(load_matrix("default", catalog()), {}, installed, catalog())) {
    EXPECT_TRUE(all.contains(c)) << c.id();
    EXPECT_EQ(variant(c.id()), c);
  }
}

TEST(Plan, EachAndExcludeShapeTheProduct) {
  EXPECT_EQ(planned_ids(R"({"blocks": [{"compilers": "clang", "axes": {"opt": ["O0", "O2"]},
                                        "each": {"ftz": "on", "isa": "avx2"}}],
                            "exclude": [{"opt": "O0", "isa": "avx2"}]})"),
            (Strings{"clang-14", "clang-14,ftz=on", "clang-14,opt=O2", "clang-14,opt=O2,ftz=on",
                     "clang-14,opt=O2,isa=avx2"}));
}

TEST(Plan, AVariantHasThePrecisionsOfAllItsBlocks) {
  const Matrix matrix = parse_matrix(Json::parse(R"({"blocks": [
      {"compilers": "gcc", "precisions": "float", "axes": {"opt": ["O0", "O2", "O3"]}},
      {"compilers": "gcc", "precisions": "f80", "axes": {"opt": "O2"}},
      {"compilers": "gcc", "axes": {"opt": "O3"}}]})"),
                                     catalog());
  EXPECT_EQ(precision_limits(matrix, {}, installed, catalog()),
            (PrecisionLimits{{variant("gcc,opt=O2"), {"f32", "f80"}}}));
}

TEST(Plan, AFilterKeepsTheBaselines) {
  EXPECT_EQ(planned_ids(R"({"blocks": [{"axes": {"opt": "*"}}, {"axes": {"fmad": "*"}}]})",
                        {.axes = parse_axis_filters({"fmad=on"}, catalog())}),
            (Strings{"gcc-12", "nvcc-13", "nvcc-13,fmad=on"}));
}

TEST(Plan, AMatrixAsPeopleTypeItIsTheCleanMatrix) {
  EXPECT_EQ(planned_ids(R"({"blocks": [{"compilers": "G++",
                            "axes": {"OPT": "o2, o3", "bits": 32, "ftz": true}}]})"),
            planned_ids(R"({"blocks": [{"compilers": ["gcc"],
                            "axes": {"opt": ["O2", "O3"], "bits": ["32"], "ftz": ["on"]}}]})"));
}

TEST(Plan, ABadMatrixNamesThePlaceAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> faults = {
      {R"([])", "top level: expected an object"},
      {R"({"blocks": []})", "at least one block"},
      {R"({"block": []})", "did you mean 'blocks'?"},
      {R"({"schema": 2, "blocks": [{}]})", "reads schema 1, not 2"},
      {R"({"blocks": [{}, {"axes": {"contrct": "*"}}]})", "blocks[1].axes.contrct: unknown axis"},
      {R"({"blocks": [{"each": {"opt": "O9"}}]})", "blocks[0].each.opt: unknown value of opt 'O9'"},
      {R"({"blocks": [{"axes": {"opt": []}}]})", "the list is empty"},
      {R"({"blocks": [{"axes": {"opt": "*", "fmad": "*"}}]})", "no compiler has all of"},
      {R"({"blocks": [{"compilers": "icc"}]})", "unknown compiler 'icc'"},
      {R"({"blocks": [{"compilers": "gcc-99"}]})", "no configuration"},
      {R"({"blocks": [{"axes": {"opt": "*", "isa": "*", "bits": "*", "contract": "*", "pc": "*",
           "fpmath": "*", "ftz": "*", "finite-math": "*", "float-store": "*", "fast-math": "*",
           "unsafe-math": "*", "vector-libm": "*"}}]})",
       "27648 configurations"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { planned_ids(fault.first); }, ThrowsMessage<Error>(HasSubstr(fault.second)));
  }
}

TEST(Configuration, AnUmbrellaIsOneFlagUntilItIsOpened) {
  const Configuration fast = variant("nvcc,fast-math=on");
  const Axis& umbrella = *fast.axis_set().find("fast-math");
  EXPECT_EQ(join(fast.flags().compile, " "), "-arch=sm_{gpu} --use_fast_math");
  EXPECT_EQ(fast.with(umbrella, "off").id(),
            "nvcc-13,intrinsics=on,prec-sqrt=off,prec-div=off,fmad=on,ftz=on");
  EXPECT_EQ(fast.without(umbrella).id(), "nvcc-13");
}

TEST(Configuration, FlagsAreSpelledForTheCompilerAndTheOtherAxes) {
  EXPECT_EQ(join(variant("clang,bits=32,fpmath=x87").flags().compile, " "),
            "-O0 -m32 -msse2 -mno-sse -mfpmath=387 -ffp-contract=off");
  EXPECT_EQ(join(variant("gcc,associative-math=on").flags().compile, " "),
            "-O0 -fno-signed-zeros -fassociative-math -fno-trapping-math -ffp-contract=off");
  EXPECT_EQ(variant("gcc,pc=32").flags().link, Strings{"-mpc32"});
}

}  // namespace
}  // namespace fpmatrix::plan
