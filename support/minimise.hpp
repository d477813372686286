#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace fpmatrix {

/// Indices in ascending order.
using Subset = std::vector<std::size_t>;

/// Returns the indices from 0 to count - 1.
Subset all_parts(std::size_t count);

/// Returns whether a subset passes. `next`, if not null, is the subset that will be tested if this
/// one fails.
using SubsetTest = std::function<bool(const Subset& subset, const Subset* next)>;

/// Bisects to find a subset of 0 ... count-1 that passes and needs each of its members. Returns
/// nothing if no prefix passes. It prefers earlier items, and assumes that the empty set fails.
/// Finding k items among n takes O(k log n) tests.
std::optional<Subset> minimal_subset(std::size_t count, const SubsetTest& passes);

template <class Item>
std::vector<Item> select(const std::vector<Item>& items, const Subset& subset) {
  std::vector<Item> selected;
  selected.reserve(subset.size());
  for (const std::size_t index : subset) selected.push_back(items[index]);
  return selected;
}

/// Works like minimal_subset, but on the items themselves. It calls passes(items, next_or_null).
template <class Item, class Test>
std::optional<std::vector<Item>> minimal_items(const std::vector<Item>& items, const Test& passes) {
  const auto subset = minimal_subset(items.size(), [&](const Subset& now, const Subset* next) {
    const std::vector<Item> later = next != nullptr ? select(items, *next) : std::vector<Item>();
    return passes(select(items, now), next != nullptr ? &later : nullptr);
  });
  return subset ? std::optional(select(items, *subset)) : std::nullopt;
}

}  // namespace fpmatrix
