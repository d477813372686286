#include "driver/plan/pairs.hpp"

#include <set>

namespace fpmatrix::plan {
namespace {

/// Gives each value of an axis a number, and each pair of values another.
class PairNumbers {
 public:
  std::vector<int> of(const Configuration& variant) {
    std::vector<int> values{number(variant.compiler().id)};
    for (const auto& [axis, value] : variant.all_values())
      values.push_back(number(fmt::format("{}{}={}", variant.axis_set().backend, axis, value)));
    std::vector<int> pairs;
    for (std::size_t second = 1; second < values.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first)
        pairs.push_back(values[first] << 16 | values[second]);
    }
    return pairs;
  }

 private:
  int number(const std::string& value) {
    return numbers_.try_emplace(value, numbers_.size()).first->second;
  }
  std::map<std::string, int> numbers_;
};

}  // namespace

std::vector<Configuration> covering_pairs(const std::vector<Configuration>& candidates,
                                          const std::vector<Configuration>& planned) {
  PairNumbers numbers;
  std::set<int> covered;
  const auto cover = [&](const std::vector<int>& pairs) {
    covered.insert(pairs.begin(), pairs.end());
  };
  for (const Configuration& variant : planned) {
    // A planned variant counts only if it is a candidate, as an umbrella flag hides its parts.
    if (contains(candidates, variant)) cover(numbers.of(variant));
  }
  std::vector<std::vector<int>> open;
  open.reserve(candidates.size());
  for (const Configuration& variant : candidates) open.push_back(numbers.of(variant));
  std::vector<Configuration> chosen;
  while (!open.empty()) {
    for (std::vector<int>& pairs : open)
      std::erase_if(pairs, [&](int pair) { return covered.contains(pair); });
    const auto best = std::max_element(
        open.begin(), open.end(), [](auto& one, auto& other) { return one.size() < other.size(); });
    if (best->empty()) break;
    cover(*best);
    chosen.push_back(candidates[best - open.begin()]);
  }
  return chosen;
}

}  // namespace fpmatrix::plan
