#include <gmock/gmock.h>

#include "tests/unit/intervene/pin/workbench.hpp"

namespace fpmatrix::pin {
namespace {

class Device : public PinTest {
 protected:
  void SetUp() override {
    PinTest::SetUp();
    if (!find_program("nvcc")) GTEST_SKIP() << "no nvcc";
  }

  static bool has_gpu() {
    return find_program("nvidia-smi") && run_process({.words = {"nvidia-smi", "-L"}}).ok();
  }

  const std::string text = sample("device.cu");
  [[nodiscard]] int line_of(const std::string& mark) const {
    return *lines_with(text, mark).begin();
  }
};

TEST_F(Device, FindsTheLinesAndBuildsThemPinned) {
  Workbench bench({{"device.cu", text}}, "nvcc -fmad=false", "nvcc --use_fast_math");
  std::set<int> marked = lines_with(text, " FP");
  marked.erase(1);
  EXPECT_EQ(numbers_of(bench.pinner->lines()), marked);
  for (const Site& site : bench.pinner->sites()) {
    EXPECT_TRUE(site.device);
    EXPECT_EQ(site.host, site.function == "residual");
  }
  EXPECT_THAT(bench.output_pinned(bench.pinner->lines()),
              testing::Not(testing::StartsWith(Workbench::failure)));
  EXPECT_THAT(bench.pinner->notes(), testing::IsEmpty()) << bench.log;
}

TEST_F(Device, PinsUndoEachFlagOnItsOwnLine) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  Workbench bench({{"device.cu", text}}, "nvcc -fmad=false", "nvcc --use_fast_math",
                  "-arch=native");
  const std::string a = bench.output_a();
  const std::string b = bench.output_b();
  for (std::size_t row = 0; row < 7; ++row)
    EXPECT_NE(split_lines(a).at(row), split_lines(b).at(row));
  EXPECT_EQ(bench.output_pinned({}), b);
  EXPECT_EQ(bench.output_pinned(bench.pinner->lines()), a);
  EXPECT_EQ(bench.output_pinned({bench.line("device.cu", line_of("expf"))}),
            replace_all(b, split_lines(b).at(4), split_lines(a).at(4)));
}

TEST_F(Device, PatchesUseIntrinsics) {
  Workbench bench({{"device.cu", text}}, "nvcc -fmad=false",
                  "nvcc -prec-div=false -prec-sqrt=false");
  const auto first_patch = [&](const std::string& mark, const std::string& mechanism) {
    return bench.pinner
        ->patches({bench.line("device.cu", line_of(mark))}, mechanism,
                  toolchain::family_named("nvcc"), bench.root())
        .at(0);
  };
  const std::map<std::size_t, std::pair<Patch, std::string>> by_row{
      {0, {first_patch("x * y - 1", "fma-contraction"), "rounded_product(x, y) - 1"}},
      {1,
       {first_patch("results[0]", "fma-contraction"),
        "__fmul_rn(x[i], in[1]) - __fmul_rn(x[31 - i], in[0])"}},
      {3, {first_patch("sqrtf", "approximate-instruction"), "= __fsqrt_rn(x[i]);"}}};
  for (const auto& [row, patch] : by_row)
    EXPECT_THAT(patch.first.diff, testing::HasSubstr(patch.second));
  if (!has_gpu()) return;
  const std::string a = bench.output_a();
  for (const auto& [row, patch] : by_row) {
    EXPECT_EQ(split_lines(bench.output_patched(patch.first)).at(row), split_lines(a).at(row))
        << patch.first.diff;
  }
}

}  // namespace
}  // namespace fpmatrix::pin
