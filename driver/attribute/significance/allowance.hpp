#pragma once

#include <algorithm>

#include "support/interrupt.hpp"

namespace fpmatrix::explain {

/// Returns the seconds that a stage may take. That is `usual`, unless the user set a budget: then
/// it is up to ten times as much, and at most half of the time that is left.
inline double allowance(double usual, Deadline::Time deadline) {
  if (deadline == Deadline::Time::max()) return usual;
  const std::chrono::duration<double> left = deadline - std::chrono::steady_clock::now();
  return std::min(10 * usual, left.count() / 2);
}

}  // namespace fpmatrix::explain
