#include <fmt/format.h>

#include <algorithm>

#include "driver/numerics/order/tree.hpp"

namespace fpmatrix::order {
namespace {

using Phrase = std::optional<std::string>;

const std::string forwards = "first to last";
/// Limits the nesting of descriptions, because deeper ones are unreadable.
constexpr int deepest_phrase = 4;

std::string phrase(const Tree& tree, int level);

/// Describes a single running sum, which adds one term at each step, or several on a tensor core.
Phrase as_chain(const Tree& tree) {
  std::vector<int> taken;
  std::size_t most = 1;
  for (const std::vector<int>& sum : tree.sums) {
    const std::size_t before = taken.size();
    std::copy_if(sum.begin(), sum.end(), std::back_inserter(taken),
                 [&](int node) { return tree.is_term(node); });
    const std::size_t terms = taken.size() - before;
    if (terms + (before > 0 ? 1 : 0) != sum.size()) return {};
    if (sum.size() > 2) most = std::max(most, terms);
  }
  if (most > 1) return fmt::format("{} at a time", most);
  if (std::is_sorted(taken.begin(), taken.end())) return forwards;
  std::swap(taken[0], taken[1]);
  return std::is_sorted(taken.rbegin(), taken.rend()) ? "last to first" : "one at a time, shuffled";
}

Phrase as_pairwise(const Tree& tree) {
  const std::vector<int> sizes = tree.sizes();
  const auto is_even = [&](const std::vector<int>& sum) {
    return sum.size() == 2 && std::abs(sizes[sum[0]] - sizes[sum[1]]) <= 1;
  };
  return std::all_of(tree.sums.begin(), tree.sums.end(), is_even) ? Phrase("pairwise") : Phrase();
}

/// Describes a tree whose last few terms are added one by one to the sum of the rest.
Phrase with_tail(const Tree& tree, int level) {
  int body = tree.root();
  int tail = 0;
  while (!tree.is_term(body) && tree.addends(body).size() == 2 &&
         tree.addends(body)[1] == tree.terms - 1 - tail) {
    body = tree.addends(body)[0];
    ++tail;
  }
  if (tail == 0) return {};
  return fmt::format("{}, then the last {}", phrase(subtree(tree, body), level),
                     tail == 1 ? "term" : fmt::format("{} in turn", tail));
}

/// Returns whether the first group's description fits the other groups. A group of at most two
/// terms fits any description.
bool are_alike(const Tree& tree, const std::vector<int>& group_of, int first, int level) {
  const std::vector<int> lowest = tree.lowest_terms();
  const std::vector<int> sizes = tree.sizes();
  std::vector<int> group_sizes(tree.terms);
  for (const int group : group_of) ++group_sizes[group];
  const Tree model = subtree(tree, first);
  const std::string words = phrase(model, level);
  for (int node = tree.terms; node < tree.root(); ++node) {
    const int whole = group_sizes[group_of[lowest[node]]];
    if (sizes[node] != whole || whole <= 2) continue;
    const Tree group = subtree(tree, node);
    if (group != model && phrase(group, level) != words) return false;
  }
  return true;
}

/// Describes a tree as lanes, which take every `period`th term, or as blocks of `period`
/// consecutive terms. `first` is the node that sums the group of term 0.
Phrase as_groups(const Tree& tree, int first, int period, bool lanes, int level) {
  const int groups = lanes ? period : (tree.terms + period - 1) / period;
  if (groups < 2) return {};
  std::vector<int> group_of(tree.terms);
  for (int term = 0; term < tree.terms; ++term)
    group_of[term] = lanes ? term % period : term / period;
  const std::optional<Tree> top = collapse(tree, group_of, groups);
  if (!top || !are_alike(tree, group_of, first, level + 1)) return {};
  const std::string inner = phrase(subtree(tree, first), level + 1);
  const std::string outer = phrase(*top, level + 1);
  return fmt::format("{}{}, then {}",
                     lanes ? fmt::format("{} lanes", groups) : fmt::format("blocks of {}", period),
                     inner == forwards ? "" : " (each " + inner + ")",
                     outer == forwards ? (groups == 2 ? "added" : "in turn") : outer);
}

/// Tries each sum that contains term 0 as the first lane or block, the smallest first.
Phrase as_lanes_or_blocks(const Tree& tree, int level) {
  const std::vector<int> parents = tree.parents();
  std::vector<int> terms;
  for (int node = parents[0]; node != tree.root(); node = parents[node]) {
    terms = tree.terms_under(node);
    const int size = static_cast<int>(terms.size());
    const bool lanes = terms.back() != size - 1;
    if (lanes && (tree.terms + terms[1] - 1) / terms[1] != size) continue;
    if (Phrase words = as_groups(tree, node, lanes ? terms[1] : size, lanes, level)) return words;
  }
  return {};
}

Phrase as_two_ranges(const Tree& tree, int level) {
  const std::vector<int>& sides = tree.sums.back();
  if (sides.size() != 2) return {};
  const Tree first = subtree(tree, sides[0]);
  if (tree.lowest_terms()[sides[1]] != first.terms) return {};
  return fmt::format("the first {} ({}) plus the last {} ({})", first.terms,
                     phrase(first, level + 1), tree.terms - first.terms,
                     phrase(subtree(tree, sides[1]), level + 1));
}

int height_of(const Tree& tree) {
  std::vector<int> heights(tree.nodes());
  for (int node = tree.terms; node < tree.nodes(); ++node) {
    for (const int addend : tree.addends(node)) {
      heights[node] = std::max(heights[node], heights[addend] + 1);
    }
  }
  return heights.back();
}

std::string phrase(const Tree& tree, int level) {
  Phrase words = as_chain(tree);
  if (!words) words = as_pairwise(tree);
  if (level < deepest_phrase) {
    if (!words) words = with_tail(tree, level);
    if (!words) words = as_lanes_or_blocks(tree, level);
    if (!words) words = as_two_ranges(tree, level);
  }
  if (words) return *words;
  const auto starts = std::count_if(tree.sums.begin(), tree.sums.end(), [&](const auto& sum) {
    return std::all_of(sum.begin(), sum.end(), [&](int node) { return tree.is_term(node); });
  });
  return fmt::format("{} running sums in no simple pattern, {} additions deep", starts,
                     height_of(tree));
}

}  // namespace

std::string in_words(const Tree& tree) {
  return phrase(tree, 0);
}

}  // namespace fpmatrix::order
