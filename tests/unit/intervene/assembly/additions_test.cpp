#include "driver/intervene/sums/additions.hpp"

#include <gmock/gmock.h>

namespace fpmatrix::assembly {
namespace {

constexpr const char* summing_kernel = R"(.visible .entry k()
{
mov.f32 %f1, 0f00000000;
ld.global.f32 %f2, [%rd1];
add.rn.f32 %f3, %f2, 0f3F800000;
mul.rn.f32 %f4, %f3, %f3;
add.rn.f32 %f5, %f4, %f2;
@%p1 add.rn.f32 %f1, %f1, %f4;
red.global.add.f32 [%rd2], %f1;
}
)";

TEST(PtxAdditions, OnlyThoseThatCarryASumAreFoundAndRewritten) {
  const auto found = ptx_accumulations(summing_kernel, [](auto&) { return false; });
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].ptx_line, 8);
  EXPECT_EQ(found[1].ptx_line, 9);
  const std::string text = ptx_with_grids(summing_kernel, {{found.data(), -3}, {&found[1], -3}}, 0);
  EXPECT_THAT(text, testing::HasSubstr("@%p1 add.rn.f32 %f1, fpm_x, fpm_y; }"));
  EXPECT_THAT(text, testing::HasSubstr("red.global.add.f32 [%rd2], fpm_y; }"));
  EXPECT_THAT(text, testing::HasSubstr("\nadd.rn.f32 %f5, %f4, %f2;\n"));
}

}  // namespace
}  // namespace fpmatrix::assembly
