#include "driver/numerics/inputs/shrinking.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fpmatrix::inputs {
namespace {

class Shrinker {
 public:
  Shrinker(const InputSpace& space, const RunVariants& run, InputSearch& search, Witness& witness)
      : space_(space), run_(run), search_(search), witness_(witness), target_(witness.distance) {
    target_.ulps /= 4;
    for (std::size_t k = 0; k < witness.values.size(); ++k) free_.push_back(k);
  }

  /// Searches again with only the first few values of each array free, and the rest at their
  /// simplest. Changing one value alone would undo a cancellation.
  void use_fewer_values() {
    for (std::size_t each = 1;; each *= 2) {
      Witness start = witness_;
      std::vector<std::size_t> free;
      std::map<std::size_t, std::size_t> taken;
      for (std::size_t k = 0; k < start.values.size(); ++k) {
        if (taken[space_.array_of(start.offsets[k])]++ < each) {
          free.push_back(k);
        } else {
          start.values[k] = simpler_values(k).front();
        }
      }
      if (free.size() == start.values.size()) return;
      if (!accept(search_.improve(start, free))) continue;
      free_ = free;
      return;
    }
  }

  /// Tries random values with few digits, whose sums and products often cancel.
  void use_short_decimals() {
    constexpr int most_digits = 4;
    const std::size_t tries = std::min<std::size_t>(4000, 200'000 / witness_.values.size() + 1);
    for (int digits = 1; digits <= most_digits; ++digits) {
      std::vector<Witness> candidates(tries, witness_);
      for (Witness& candidate : candidates) {
        for (const std::size_t k : free_) {
          const Value value = rounded(search_.draw(witness_.offsets[k]), digits);
          if (space_.admits(witness_.offsets[k], value)) candidate.values[k] = value;
        }
      }
      evaluate(space_, run_, candidates);
      if (std::any_of(candidates.begin(), candidates.end(),
                      [&](const Witness& one) { return accept(one); }))
        return;
    }
  }

  /// Tries simpler values one by one, and applies as many as work together. Returns false if none
  /// does.
  bool simplify_values() {
    std::vector<Witness> candidates;
    std::vector<std::size_t> changed;
    for (const std::size_t k : free_) {
      for (const Value value : simpler_values(k)) {
        if (value == witness_.values[k] || candidates.size() * witness_.values.size() > 1'000'000)
          break;
        candidates.emplace_back(witness_).values[k] = value;
        changed.push_back(k);
      }
    }
    evaluate(space_, run_, candidates);
    std::vector<Witness> together;
    std::size_t last = witness_.values.size();
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (changed[i] == last || candidates[i].distance < target_) continue;
      last = changed[i];
      Witness next = together.empty() ? witness_ : together.back();
      next.values[last] = candidates[i].values[last];
      together.push_back(next);
    }
    evaluate(space_, run_, together);
    return std::any_of(together.rbegin(), together.rend(),
                       [&](const Witness& one) { return accept(one); });
  }

 private:
  bool accept(const Witness& candidate) {
    if (candidate.distance < target_) return false;
    witness_ = candidate;
    return true;
  }

  [[nodiscard]] Value rounded(Value value, int digits) const {
    return space_.format.round(
        std::strtold(fmt::format("{:.{}g}", value, digits).c_str(), nullptr));
  }

  /// Returns the values that could replace one, from the simplest to the value itself.
  [[nodiscard]] std::vector<Value> simpler_values(std::size_t k) const {
    const Value own = witness_.values[k];
    std::vector<Value> values{0, 1};
    for (int digits = 1; std::isfinite(own) && values.back() != own; ++digits)
      values.push_back(rounded(own, digits));
    std::erase_if(values, [&](Value value) { return !space_.admits(witness_.offsets[k], value); });
    if (values.empty()) values.push_back(own);
    return values;
  }

  const InputSpace& space_;
  const RunVariants& run_;
  InputSearch& search_;
  Witness& witness_;
  Distance target_;
  std::vector<std::size_t> free_;
};

}  // namespace

void shrink(const InputSpace& space, const RunVariants& run, InputSearch& search,
            Witness& witness) {
  constexpr int most_rounds = 12;
  Shrinker shrinker(space, run, search, witness);
  shrinker.use_fewer_values();
  shrinker.use_short_decimals();
  for (int round = 0; round < most_rounds && shrinker.simplify_values(); ++round) {
  }
}

}  // namespace fpmatrix::inputs
