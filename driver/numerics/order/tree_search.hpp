#pragma once

#include <span>
#include <utility>
#include <vector>

#include "driver/numerics/order/tree.hpp"

namespace fpmatrix::order {

/// Finds a summation tree by asking, for pairs of terms, how many terms are in the smallest sum
/// that holds both. Questions come in batches, because each batch starts a process.
class TreeSearch {
 public:
  explicit TreeSearch(int terms);

  /// Returns the next batch of pairs, which is empty once the tree is known.
  [[nodiscard]] std::vector<std::pair<int, int>> questions() const;
  /// Takes one size for each question. Returns false if no tree could give these sizes.
  bool answer(std::span<const int> sizes);
  [[nodiscard]] Tree tree() const;

 private:
  /// Terms that are known to join the sum `parent` as one or more whole addends.
  struct Branch {
    std::vector<int> terms;
    int parent = 0;
    int parent_size = 0;
    int poor_splits = 0;  ///< The number of consecutive splits that removed few terms.

    [[nodiscard]] int pivot() const;
  };
  bool split(const Branch& branch, std::span<const int> sizes);
  void open(Branch branch);

  Tree unordered_;  ///< The tree so far. Its first sum is a placeholder that holds only the root.
  std::vector<Branch> open_;
};

}  // namespace fpmatrix::order
