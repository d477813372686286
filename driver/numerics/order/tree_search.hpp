#pragma once

#include <span>
#include <utility>
#include <vector>

#include "driver/numerics/order/tree.hpp"

namespace fpmatrix::order {

/// Finds a tree from answers to one question: how many terms are in the smallest sum that holds
/// these two? Questions come in rounds, since each round costs a process.
class TreeSearch {
 public:
  explicit TreeSearch(int terms);

  /// Empty once the tree is known.
  [[nodiscard]] std::vector<std::pair<int, int>> questions() const;
  /// One for each question. False if no tree could give them.
  bool answer(std::span<const int> sizes);
  [[nodiscard]] Tree tree() const;

 private:
  /// Terms that are known to join the sum `parent` as one or more whole addends.
  struct Branch {
    std::vector<int> terms;
    int parent = 0;
    int parent_size = 0;
    int setbacks = 0;  ///< Rounds in a row that have split little off.

    [[nodiscard]] int pivot() const;
  };
  bool split(const Branch& branch, std::span<const int> sizes);
  void open(Branch branch);

  Tree loose_;  ///< Its first sum holds just the root.
  std::vector<Branch> open_;
};

}  // namespace fpmatrix::order
