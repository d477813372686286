#include "driver/attribute/device/mismatch.hpp"

#include <gmock/gmock.h>

#include "driver/attribute/device/device_maths.hpp"

namespace fpmatrix::explain {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Returns each pair as "HOST DEVICE", and then "complaint" for each of those.
Strings mismatches_in(const std::string& output, const program::Places& masked = {}) {
  const program::Comparison run({.streams = {output}}, {}, {});
  const PrintedMismatch found = find_mismatch(run, masked);
  Strings texts;
  for (const ResultPair& pair : found.pairs)
    texts.push_back(fmt::format("{} {}", run.number_at(pair.host), run.number_at(pair.device)));
  texts.insert(texts.end(), found.complaints, "complaint");
  return texts;
}

TEST(Mismatch, IsSeenInWordsOrInCloseNumbers) {
  EXPECT_THAT(mismatches_in("mismatches: 12 of 256\n"), ElementsAre("complaint"));
  EXPECT_THAT(mismatches_in("1.0000001 1.0000002\n"), ElementsAre("1.0000001 1.0000002"));
  EXPECT_THAT(mismatches_in("loop: 2.5000001\nkernel: 2.5\n"), ElementsAre("2.5000001 2.5"));
  EXPECT_THAT(mismatches_in("mismatches: 0 of 256\nmax error 0.0e+00\nno errors\n"), IsEmpty());
  EXPECT_THAT(mismatches_in("x 1.00001\nx 1.00002\n"), IsEmpty());
}

TEST(Mismatch, PairsLabelledResultsHoweverFarApart) {
  for (const char* output :
       {"row 3: cpu 0.4 gpu 0.5\n", "GPU mean: 0.5\n9 pixels\nCPU mean: 0.4\n",
        "0.5 (device), 0.4 (host)\n", "CPU results\n1.25 0.4\nGPU results\n1.25 0.5\n",
        "i  host  device\n0  0.4  0.5\n1  0.7  0.7\n", "sum_cpu=0.4 sum_gpu=0.5\n",
        "Sum on the host, in a loop: 0.4\nGPU (atomicAdd): 0.5\n"})
    EXPECT_THAT(mismatches_in(output), ElementsAre("0.4 0.5")) << output;
  EXPECT_THAT(mismatches_in("cpu 0.4\ngpu 0.43\n"), ElementsAre("0.4 0.43"));
}

TEST(Mismatch, LeavesOutWhatIsNoResult) {
  EXPECT_THAT(mismatches_in("CPU time 1.5\nGPU time 0.2\n", {{0, 1, 0}, {0, 2, 0}}), IsEmpty());
  EXPECT_THAT(mismatches_in("CPU threads: 16\nGPU threads: 256\n"), IsEmpty());
  EXPECT_THAT(mismatches_in("GPU memory: 79.1 GB\nCPU sum 70.5\nGPU sum 70.5\n"), IsEmpty());
}

TEST(Mismatch, LevelsOnlyTheNamedFunction) {
  EXPECT_EQ(with_call_rounded("std::exp(x) + my_exp(x)", "exp", false),
            "(double)(float)std::exp(x) + my_exp(x)");
  EXPECT_EQ(with_call_rounded("expf(x)", "expf", true), "(float)exp(1.0 * x)");
}

}  // namespace
}  // namespace fpmatrix::explain
