#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fpmatrix::order {

/// A summation tree. Nodes 0 to terms - 1 are the terms, and node terms + k is sums[k].
struct Tree {
  int terms = 0;
  /// Each sum lists its addends, sorted by their lowest term. A sum comes after all its addends.
  std::vector<std::vector<int>> sums;

  [[nodiscard]] int nodes() const { return terms + static_cast<int>(sums.size()); }
  [[nodiscard]] int root() const { return nodes() - 1; }
  [[nodiscard]] bool is_term(int node) const { return node < terms; }
  [[nodiscard]] const std::vector<int>& addends(int node) const { return sums[node - terms]; }
  /// Appends a sum, and returns its node.
  int add(std::vector<int> nodes_to_add);

  // Each of these returns one value for each node.
  [[nodiscard]] std::vector<int> lowest_terms() const;
  [[nodiscard]] std::vector<int> sizes() const;
  [[nodiscard]] std::vector<int> parents() const;  ///< -1 for the root.
  /// Returns the terms under the node, in ascending order.
  [[nodiscard]] std::vector<int> terms_under(int node) const;

  bool operator==(const Tree&) const = default;
};

/// Returns the tree under `root`, renumbered so that equivalent trees compare equal. The sums of
/// `unordered` may be in any order.
Tree canonical(const Tree& unordered, int root);
/// Returns the tree under the node, with its terms renumbered from 0 in the same order.
Tree subtree(const Tree& tree, int node);
/// Returns the tree with each group of terms replaced by one term, or nothing if some group is not
/// a subtree. `group_of` gives each term a group from 0 to groups - 1.
std::optional<Tree> collapse(const Tree& tree, const std::vector<int>& group_of, int groups);

/// Describes the tree, as in "8 lanes, then pairwise".
std::string in_words(const Tree& tree);
/// Draws the tree as terminal text. A branch that repeats the one above it is not drawn again.
std::string drawing(const Tree& tree);

}  // namespace fpmatrix::order
