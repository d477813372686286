#include <gtest/gtest.h>

#include "tests/unit/numerics/order/trees.hpp"

namespace fpmatrix::order {
namespace {

TEST(OrderWords, NameTheCommonShapes) {
  EXPECT_EQ(in_words(lane_tree(100, 1)), "first to last");
  EXPECT_EQ(in_words(lane_tree(64, 64)), "pairwise");
  EXPECT_EQ(in_words(lane_tree(256, 8)), "8 lanes, then pairwise");
  EXPECT_EQ(in_words(lane_tree(67, 8)), "8 lanes, then pairwise, then the last 3 in turn");
  EXPECT_EQ(in_words(batch_tree(64, 8)), "8 at a time");
}

TEST(OrderWords, TellBlocksFromLanesAndBackwardsFromForwards) {
  Tree blocks{60};
  Nodes sums;
  for (int first = 0; first < 60; first += 10) {
    sums.push_back(in_turn(blocks, every(1, first, first + 10)));
  }
  const int total = in_turn(blocks, sums);
  EXPECT_EQ(in_words(canonical(blocks, total)), "blocks of 10, then in turn");

  Tree backwards{5};
  const int root = in_turn(backwards, {4, 3, 2, 1, 0});
  EXPECT_EQ(in_words(canonical(backwards, root)), "last to first");
}

TEST(OrderWords, SayEachOnlyOfGroupsThatAreAlike) {
  Tree tree{16};
  const int first = in_halves(tree, every(1, 0, 8));
  const int second = in_turn(tree, every(1, 8, 16));
  const int root = tree.add({first, second});
  EXPECT_EQ(in_words(canonical(tree, root)),
            "the first 8 (pairwise) plus the last 8 (first to last)");
}

TEST(OrderDrawing, DrawsARepeatedBranchOnce) {
  EXPECT_EQ(drawing(lane_tree(65, 4)),
            "+ in turn\n"
            "├─ +\n"
            "│  ├─ t0 + t4 + ... + t60\n"
            "│  └─ the same, 2 terms on\n"
            "├─ the same, 1 term on\n"
            "└─ t64\n");
  EXPECT_EQ(drawing(batch_tree(64, 8)),
            "+ in turn, each line at once\n"
            "├─ t0, t1, ..., t7\n"
            "└─ the same 7 more times, each 8 terms on\n");
}

TEST(OrderDrawing, AnyTreeGetsWordsAndAtMostAPage) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Tree tree = random_tree(random, 1 + static_cast<int>(random() % 200), 2 + trial % 4);
    const std::string picture = drawing(tree);
    EXPECT_LE(std::count(picture.begin(), picture.end(), '\n'), 81) << trial;
    EXPECT_FALSE(in_words(tree).empty()) << trial;
  }
}

}  // namespace
}  // namespace fpmatrix::order
