#include "support/minimise.hpp"

#include <algorithm>
#include <numeric>

namespace fpmatrix {
namespace {

/// Tests the first `length` items together with those found so far, which all lie after them.
struct PrefixTest {
  const SubsetTest& passes;
  Subset found;

  [[nodiscard]] Subset subset(std::size_t length) const {
    Subset items(length);
    std::iota(items.begin(), items.end(), 0);
    items.insert(items.end(), found.begin(), found.end());
    return items;
  }

  /// Returns whether the prefix passes. `next` is the length that will be tried if it fails, or
  /// `length` itself if there is none.
  bool operator()(std::size_t length, std::size_t next) const {
    const Subset later = subset(next);
    return passes(subset(length), next != length ? &later : nullptr);
  }

  /// Returns the shortest length that passes, given one that fails and one that passes.
  [[nodiscard]] std::size_t bisect(std::size_t failing, std::size_t passing) const {
    while (passing - failing > 1) {
      const std::size_t middle = std::midpoint(failing, passing);
      ((*this)(middle, std::midpoint(middle, passing)) ? passing : failing) = middle;
    }
    return passing;
  }
};

}  // namespace

Subset all_parts(std::size_t count) {
  Subset parts(count);
  std::iota(parts.begin(), parts.end(), 0);
  return parts;
}

std::optional<Subset> minimal_subset(std::size_t count, const SubsetTest& passes) {
  PrefixTest test{passes};
  const auto longer = [&](std::size_t length) {
    return std::min(count, length < 4 ? std::max<std::size_t>(1, 2 * length) : 4 * length);
  };
  std::size_t failing = 0;
  for (;; failing = longer(failing)) {
    if (failing == count) return std::nullopt;
    if (test(longer(failing), longer(longer(failing)))) break;
  }
  // The last item of the shortest passing prefix is needed. Other needed items come before it.
  for (std::size_t length = test.bisect(failing, longer(failing));;) {
    test.found.insert(test.found.begin(), --length);
    if (length == 0 || test(0, length - 1)) return test.found;
    // Items that are needed together tend to be neighbours.
    if (length > 1 && test(length - 1, length - 1)) length = test.bisect(0, length - 1);
  }
}

}  // namespace fpmatrix
