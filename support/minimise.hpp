#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace fpmatrix {

/// Indices, ascending.
using Subset = std::vector<std::size_t>;

/// Returns the indices from 0 to count - 1.
Subset all_parts(std::size_t count);

/// Says whether a subset passes. `next`, if not null, is what will be asked if it does not.
using SubsetTest = std::function<bool(const Subset& subset, const Subset* next)>;

/// A subset of 0 ... count-1 that passes and needs each of its members, or nothing if no leading
/// run of them passes. Earlier items are preferred, and the empty set is taken to fail. Finding k
/// items among n takes O(k log n) tests.
std::optional<Subset> minimal_subset(std::size_t count, const SubsetTest& passes);

template <class Item>
std::vector<Item> select(const std::vector<Item>& items, const Subset& subset) {
  std::vector<Item> selected;
  selected.reserve(subset.size());
  for (const std::size_t index : subset) selected.push_back(items[index]);
  return selected;
}

/// minimal_subset for a test of the items themselves: passes(items, next_items_or_null).
template <class Item, class Test>
std::optional<std::vector<Item>> minimal_items(const std::vector<Item>& items, const Test& passes) {
  const auto subset = minimal_subset(items.size(), [&](const Subset& now, const Subset* next) {
    const std::vector<Item> later = next != nullptr ? select(items, *next) : std::vector<Item>();
    return passes(select(items, now), next != nullptr ? &later : nullptr);
  });
  return subset ? std::optional(select(items, *subset)) : std::nullopt;
}

}  // namespace fpmatrix
