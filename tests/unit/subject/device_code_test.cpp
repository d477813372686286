#include "driver/subject/program/device_code.hpp"

#include <gmock/gmock.h>

namespace fpmatrix::program {
namespace {

TEST(OneTarget, IsTheNewestThatTheGpuCanRun) {
  const Strings words = shell_split(
      "nvcc -gencode arch=compute_90a,code=sm_90a -gencode=arch=compute_80,code=sm_80 -O3 "
      "--generate-code=arch=compute_120,code=[sm_120,compute_120]");
  EXPECT_EQ(for_one_target(words, 90),
            (Strings{"nvcc", "-O3", "-gencode=arch=compute_90a,code=sm_90a"}));
  EXPECT_EQ(for_one_target(words, 86).back(), "-arch=sm_80");
  EXPECT_EQ(for_one_target(words, 0).back(), "-arch=sm_120");
  EXPECT_EQ(for_one_target({"nvcc", "-arch=all-major"}, 90), (Strings{"nvcc", "-arch=sm_90"}));
}

}  // namespace
}  // namespace fpmatrix::program
