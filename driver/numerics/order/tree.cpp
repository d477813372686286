#include "driver/numerics/order/tree.hpp"

#include <algorithm>
#include <numeric>

namespace fpmatrix::order {
namespace {

/// Returns the nodes under `root` in post-order. It does not recurse, because a chain is too deep.
std::vector<int> bottom_up(const Tree& tree, int root) {
  std::vector<int> order;
  for (std::vector<int> open = {root}; !open.empty();) {
    const int node = order.emplace_back(open.back());
    open.pop_back();
    if (!tree.is_term(node)) {
      open.insert(open.end(), tree.addends(node).begin(), tree.addends(node).end());
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

/// Copies the sums under `root` into `copy`. `renamed` holds the new number of each term.
Tree copy_sums(const Tree& tree, int root, std::vector<int> renamed, Tree copy) {
  for (const int node : bottom_up(tree, root)) {
    if (tree.is_term(node)) continue;
    std::vector<int> addends = tree.addends(node);
    for (int& addend : addends) addend = renamed[addend];
    renamed[node] = copy.add(std::move(addends));
  }
  return copy;
}

}  // namespace

int Tree::add(std::vector<int> nodes_to_add) {
  sums.push_back(std::move(nodes_to_add));
  return root();
}

std::vector<int> Tree::lowest_terms() const {
  std::vector<int> lowest(terms);
  std::iota(lowest.begin(), lowest.end(), 0);
  for (const std::vector<int>& sum : sums) lowest.push_back(lowest[sum.front()]);
  return lowest;
}

std::vector<int> Tree::sizes() const {
  std::vector<int> size(nodes(), 0);
  std::fill_n(size.begin(), terms, 1);
  for (int node = terms; node < nodes(); ++node) {
    for (const int addend : addends(node)) size[node] += size[addend];
  }
  return size;
}

std::vector<int> Tree::parents() const {
  std::vector<int> parent(nodes(), -1);
  for (int node = terms; node < nodes(); ++node) {
    for (const int addend : addends(node)) parent[addend] = node;
  }
  return parent;
}

std::vector<int> Tree::terms_under(int node) const {
  std::vector<int> found = bottom_up(*this, node);
  std::erase_if(found, [&](int each) { return !is_term(each); });
  std::sort(found.begin(), found.end());
  return found;
}

Tree canonical(const Tree& unordered, int root) {
  Tree sorted = unordered;
  std::vector<int> lowest(unordered.nodes());
  std::iota(lowest.begin(), lowest.end(), 0);
  const std::vector<int> unchanged = lowest;
  for (const int node : bottom_up(unordered, root)) {
    if (unordered.is_term(node)) continue;
    std::vector<int>& addends = sorted.sums[node - unordered.terms];
    std::sort(addends.begin(), addends.end(), [&](int a, int b) { return lowest[a] < lowest[b]; });
    lowest[node] = lowest[addends.front()];
  }
  return copy_sums(sorted, root, unchanged, {unordered.terms});
}

Tree subtree(const Tree& tree, int node) {
  std::vector<int> renamed(tree.nodes());
  Tree part;
  for (const int term : tree.terms_under(node)) renamed[term] = part.terms++;
  return copy_sums(tree, node, renamed, part);
}

std::optional<Tree> collapse(const Tree& tree, const std::vector<int>& group_of, int groups) {
  Tree top{groups};
  std::vector<int> renamed = group_of;
  std::vector<bool> used(groups);
  for (const std::vector<int>& sum : tree.sums) {
    std::vector<int> addends = sum;
    for (int& addend : addends) addend = renamed[addend];
    if (std::count(addends.begin(), addends.end(), addends[0]) == std::ssize(addends)) {
      renamed.push_back(addends[0]);
      continue;
    }
    for (const int addend : addends) {
      if (!top.is_term(addend)) continue;
      if (used[addend]) return {};
      used[addend] = true;
    }
    renamed.push_back(top.add(std::move(addends)));
  }
  return canonical(top, renamed.back());
}

}  // namespace fpmatrix::order
