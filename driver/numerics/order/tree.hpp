#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fpmatrix::order {

/// How terms are added. Nodes 0 to terms - 1 are the terms, and node terms + k is sums[k].
struct Tree {
  int terms = 0;
  /// Each lists the nodes that it adds, by their lowest term. A sum follows all that it adds.
  std::vector<std::vector<int>> sums;

  [[nodiscard]] int nodes() const { return terms + static_cast<int>(sums.size()); }
  [[nodiscard]] int root() const { return nodes() - 1; }
  [[nodiscard]] bool is_term(int node) const { return node < terms; }
  [[nodiscard]] const std::vector<int>& addends(int node) const { return sums[node - terms]; }
  /// Appends a sum, and returns its node.
  int add(std::vector<int> nodes_to_add);

  // For each node.
  [[nodiscard]] std::vector<int> lowest_terms() const;
  [[nodiscard]] std::vector<int> sizes() const;
  [[nodiscard]] std::vector<int> parents() const;  ///< -1 for the root.
  /// In ascending order.
  [[nodiscard]] std::vector<int> terms_under(int node) const;

  bool operator==(const Tree&) const = default;
};

/// The one numbering that equal trees share. The sums of `loose` may be in any order.
Tree canonical(const Tree& loose, int root);
/// What is under the node, with its terms numbered from 0 in their order.
Tree subtree(const Tree& tree, int node);
/// Each group of terms as one term, or nothing if some group is not a subtree.
/// `group_of` gives each term a group from 0 to groups - 1.
std::optional<Tree> collapse(const Tree& tree, const std::vector<int>& group_of, int groups);

/// "8 lanes, then pairwise".
std::string in_words(const Tree& tree);
/// For a terminal. A branch that repeats the one above it is not drawn again.
std::string drawing(const Tree& tree);

}  // namespace fpmatrix::order
