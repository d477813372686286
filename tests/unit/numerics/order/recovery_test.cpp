// Each routine here is written apart from the replay, and is seen only through its results.
#include "driver/numerics/order/recovery.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "host_ref/format.hpp"

#include "tests/unit/numerics/order/trees.hpp"

namespace fpmatrix::order {
namespace {

using Floats = std::vector<float>;
using DotRoutine = std::function<float(const Floats& x, const Floats& y)>;

Model recovered(int terms, const DotRoutine& routine) {
  Target target{{{Standard::dot}, 1, terms}, 24};
  // The second half cancels the first, so that any change of rounding shows in the one output.
  for (int k = 0; k < 2 * terms; ++k) {
    const float value = std::sin(static_cast<float>(1 + k % (terms / 2 + terms % 2)));
    target.inputs.push_back(k < terms / 2 ? -value : value);
  }
  const auto run = [&](const Trials& trials) {
    Floats data(target.inputs.begin(), target.inputs.end());
    std::vector<double> results;
    for (const Edits& edits : trials) {
      for (const auto& [offset, value] : edits) data[offset] = static_cast<float>(value);
      results.push_back(
          routine({data.begin(), data.begin() + terms}, {data.begin() + terms, data.end()}));
    }
    return results;
  };
  const auto inputs = check_inputs(target, 15);
  Recovery recovery(target, inputs, run(trials_for(target, inputs)), {0});
  while (!recovery.is_done()) recovery.take(run(recovery.trials()));
  return recovery.model();
}

DotRoutine adding_as(const Tree& tree) {
  return [tree](const Floats& x, const Floats& y) {
    Floats nodes;
    for (int term = 0; term < tree.terms; ++term) nodes.push_back(x[term] * y[term]);
    for (const Nodes& sum : tree.sums) nodes.push_back(nodes[sum[0]] + nodes[sum[1]]);
    return nodes.back();
  };
}

template <class Sum, class Step>
DotRoutine looping(Step step) {
  return [step](const Floats& x, const Floats& y) {
    Sum sum = 0;
    for (std::size_t k = 0; k < x.size(); ++k) sum = step(sum, x[k], y[k]);
    return static_cast<float>(sum);
  };
}

const DotRoutine fused_loop =
    looping<float>([](float sum, float x, float y) { return std::fma(x, y, sum); });
const DotRoutine double_loop =
    looping<double>([](double sum, double x, double y) { return sum + x * y; });
const DotRoutine x87_store_loop = looping<float>(
    [](long double sum, long double x, long double y) { return host_ref::as_x87(sum + x * y); });
const DotRoutine bf16_loop = looping<float>([](float sum, float x, float y) {
  const linear::Narrowing cut{8, 8};
  return sum + static_cast<float>(cut(x) * cut(y));
});

std::vector<std::string> mechanisms_between(const DotRoutine& with, const DotRoutine& without) {
  std::vector<std::string> names;
  for (const OrderDifference& found : differences(recovered(32, with), recovered(32, without))) {
    names.push_back(found.mechanism);
  }
  return names;
}

TEST(TreeSearch, FindsAnyTreeFromTheSizesOfItsSums) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const Tree tree = random_tree(random, 2 + static_cast<int>(random() % 40), 2 + trial % 5);
    const Nodes parents = tree.parents();
    const Nodes sizes = tree.sizes();
    TreeSearch search(tree.terms);
    while (!search.questions().empty()) {
      std::vector<int> answers;
      for (auto [a, b] : search.questions()) {
        while (a != b) a < b ? a = parents[a] : b = parents[b];
        answers.push_back(sizes[a]);
      }
      ASSERT_TRUE(search.answer(answers)) << trial;
    }
    ASSERT_EQ(search.tree(), tree) << trial;
  }
}

TEST(Recovery, RecoversAndReplaysRandomOrders) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Tree tree = random_tree(random, 1 + static_cast<int>(random() % 48), 2);
    const Model model = recovered(tree.terms, adding_as(tree));
    ASSERT_TRUE(model.is_complete()) << trial << ": " << model.trouble;
    EXPECT_EQ(model.orders[0].tree, tree) << trial;
    EXPECT_EQ(rounding_in_words(model.orders[0]), "each operation rounded once") << trial;
  }
}

TEST(Recovery, ReadsHowEachStepIsRounded) {
  EXPECT_EQ(in_words(recovered(32, fused_loop)), "first to last; 31 of 32 products fused");
  EXPECT_THAT(in_words(recovered(32, double_loop)), testing::HasSubstr("53-bit arithmetic"));
  EXPECT_THAT(in_words(recovered(32, bf16_loop)), testing::HasSubstr("8 bits (BF16)"));
}

TEST(Recovery, NamesJustWhatPartsTwoRoutines) {
  using testing::ElementsAre;
  const DotRoutine plain = adding_as(lane_tree(32, 1));
  const DotRoutine in_lanes = adding_as(lane_tree(32, 4));
  EXPECT_THAT(mechanisms_between(plain, plain), ElementsAre());
  EXPECT_THAT(mechanisms_between(in_lanes, plain), ElementsAre("summation-order"));
  EXPECT_THAT(mechanisms_between(fused_loop, plain), ElementsAre("fma-contraction"));
  EXPECT_THAT(mechanisms_between(fused_loop, in_lanes),
              ElementsAre("summation-order", "fma-contraction"));
  EXPECT_THAT(mechanisms_between(double_loop, plain), ElementsAre("precision"));
  EXPECT_THAT(mechanisms_between(bf16_loop, plain), ElementsAre("reduced-precision-input"));
  // On random data this one has the very bits of the fused loop.
  EXPECT_THAT(mechanisms_between(x87_store_loop, plain), ElementsAre("excess-precision"));
}

TEST(Recovery, ConfirmsNothingOfARoutineThatIsNoFixedTree) {
  const DotRoutine compensated = [](const Floats& x, const Floats& y) {
    float sum = 0;
    float lost = 0;
    for (std::size_t k = 0; k < x.size(); ++k) {
      const float term = x[k] * y[k] - lost;
      lost = (sum + term) - sum - term;
      sum += term;
    }
    return sum;
  };
  const DotRoutine sorting = [](const Floats& x, const Floats& y) {
    Floats terms;
    for (std::size_t k = 0; k < x.size(); ++k) terms.push_back(x[k] * y[k]);
    std::sort(terms.begin(), terms.end());
    return std::accumulate(terms.begin(), terms.end(), 0.0F);
  };
  for (const DotRoutine& routine : {compensated, sorting}) {
    const Model model = recovered(32, routine);
    EXPECT_FALSE(model.is_complete());
    EXPECT_FALSE(model.trouble.empty());
  }
}

}  // namespace
}  // namespace fpmatrix::order
