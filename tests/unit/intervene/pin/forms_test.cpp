#include <gmock/gmock.h>

#include "tests/unit/intervene/pin/workbench.hpp"

namespace fpmatrix::pin {
namespace {

using testing::IsEmpty;

const std::string fast =
    " -O3" + on_x86("-mavx2 -mfma") + " -ffast-math -Wall -Werror -Wno-unknown-warning-option";
// Plain x86 has no FMA, so the same build of A needs a flag elsewhere.
const std::string no_fusing = host_is_x86 ? "" : " -ffp-contract=off";

struct Sides {
  std::string file;
  std::string a;
  std::string b;
};

std::ostream& operator<<(std::ostream& out, const Sides& sides) {
  return out << sides.a << " against " << sides.b;
}

class EveryForm : public PinTest, public testing::WithParamInterface<Sides> {};

TEST_P(EveryForm, IsFoundAndComputesAsA) {
  const auto& [file, a, b] = GetParam();
  const std::string text = sample(file);
  Workbench bench({{file, text}}, a, b, "-w");
  std::set<int> marked = lines_with(text, " FP");
  marked.erase(1);
  EXPECT_EQ(numbers_of(bench.pinner->lines()), marked);
  const std::string expected = bench.output_a();
  EXPECT_NE(bench.output_b(), expected);
  EXPECT_EQ(bench.output_pinned(bench.pinner->lines()), expected);
  EXPECT_THAT(bench.pinner->notes(), IsEmpty()) << bench.log;
}

INSTANTIATE_TEST_SUITE_P(Compilers, EveryForm,
                         testing::Values(Sides{"forms.c", "gcc -O0", "gcc" + fast},
                                         Sides{"forms.c", "clang -O2", "clang" + fast},
                                         Sides{"forms.cpp", "g++ -O0", "g++" + fast},
                                         Sides{"forms.cpp", "clang++ -O1" + no_fusing,
                                               "clang++" + fast}));

}  // namespace
}  // namespace fpmatrix::pin
