#include "driver/numerics/order/tree_search.hpp"

#include <map>
#include <numeric>

namespace fpmatrix::order {

/// Returns the term to pair with each of the others. A term that is added early splits a branch
/// into many parts. That is usually the first term, or else the last. The fallback is the middle
/// term, which on average halves even a shuffled chain.
int TreeSearch::Branch::pivot() const {
  return poor_splits == 0   ? terms.front()
         : poor_splits == 1 ? terms.back()
                            : terms[terms.size() / 2];
}

TreeSearch::TreeSearch(int terms) : unordered_{terms} {
  Branch all{std::vector<int>(terms), unordered_.add({}), terms + 1};
  std::iota(all.terms.begin(), all.terms.end(), 0);
  open(std::move(all));
}

void TreeSearch::open(Branch branch) {
  if (branch.terms.size() == 1) {
    unordered_.sums[branch.parent - unordered_.terms].push_back(branch.terms[0]);
  } else {
    open_.push_back(std::move(branch));
  }
}

std::vector<std::pair<int, int>> TreeSearch::questions() const {
  std::vector<std::pair<int, int>> pairs;
  for (const Branch& branch : open_) {
    for (const int term : branch.terms) {
      if (term != branch.pivot()) pairs.emplace_back(branch.pivot(), term);
    }
  }
  return pairs;
}

/// Splits a branch by grouping its terms by the sum in which they join the pivot. Returns false if
/// the sizes fit no tree.
bool TreeSearch::split(const Branch& branch, std::span<const int> sizes) {
  std::map<int, std::vector<int>> by_size;
  auto size = sizes.begin();
  for (const int term : branch.terms) {
    if (term != branch.pivot()) by_size[*size++].push_back(term);
  }
  int node = branch.pivot();
  int gathered = 1;
  for (auto& [joint_size, terms] : by_size) {
    const int poor_splits = 4 * terms.size() > 3 * branch.terms.size() ? branch.poor_splits + 1 : 0;
    // Terms that meet the pivot only in the parent are further addends of it.
    const bool is_parent = joint_size == branch.parent_size;
    if (!is_parent) {
      gathered += static_cast<int>(terms.size());
      if (gathered != joint_size) return false;
      node = unordered_.add({node});
    }
    open({std::move(terms), is_parent ? branch.parent : node, joint_size, poor_splits});
  }
  unordered_.sums[branch.parent - unordered_.terms].push_back(node);
  return true;
}

bool TreeSearch::answer(std::span<const int> sizes) {
  for (const Branch& branch : std::exchange(open_, {})) {
    const std::size_t asked = branch.terms.size() - 1;
    if (!split(branch, sizes.first(asked))) return false;
    sizes = sizes.subspan(asked);
  }
  return true;
}

Tree TreeSearch::tree() const {
  return canonical(unordered_, unordered_.sums.front().front());
}

}  // namespace fpmatrix::order
