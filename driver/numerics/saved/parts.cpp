#include "driver/numerics/saved/parts.hpp"

#include <algorithm>

namespace fpmatrix::compare {
namespace {

template <class Test>
bool any_part(const Parts& parts, const Test& test) {
  return std::any_of(parts.begin(), parts.end(), test);
}

double severity(const Part& part) {
  if (!part.unread.empty()) return 5;
  for (const TextDifference& difference : part.other.first) {
    if (contains(Strings{"presence", "type", "shape"}, difference.kind)) return 4;
  }
  if (!part.worst.empty()) return part.worst.front().size();
  return part.differs() ? -1 : -2;
}

}  // namespace

bool PartsComparison::has_unread_parts() const {
  return any_part(parts, [](const Part& part) { return !part.unread.empty(); });
}

bool PartsComparison::differs() const {
  return any_part(parts, std::mem_fn(&Part::differs));
}

const char* PartsComparison::agreement() const {
  if (differs()) return "different";
  if (has_unread_parts()) return "unknown";
  if (any_part(parts, [](const Part& part) { return part.tolerated > 0; }))
    return "within-tolerance";
  return any_part(parts, std::mem_fn(&Part::has_lost_digits)) ? "same-digits" : "identical";
}

double relative_gap(long double x, long double y) {
  return x == y ? 0 : static_cast<double>(std::abs(x - y) / std::max(std::abs(x), std::abs(y)));
}

void sort_worst_first(Parts& parts) {
  std::stable_sort(parts.begin(), parts.end(), [](const Part& one, const Part& other) {
    return severity(one) > severity(other);
  });
}

std::vector<UserPattern> ignore_patterns(const Strings& patterns) {
  std::vector<UserPattern> compiled;
  for (const std::string& pattern : patterns) {
    try {
      compiled.emplace_back(pattern);
    } catch (const Error& error) {
      throw Error("--ignore {}", error.what());
    }
  }
  return compiled;
}

bool is_ignored(const std::vector<UserPattern>& patterns, std::string_view text) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const UserPattern& pattern) { return pattern.is_found_in(text); });
}

}  // namespace fpmatrix::compare
