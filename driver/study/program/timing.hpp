#pragma once

#include <functional>
#include <vector>

#include "support/interrupt.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// The wall times of one executable.
class Timing {
 public:
  void add(double seconds);
  [[nodiscard]] int runs() const { return static_cast<int>(logarithms_.size()); }
  /// Returns the geometric mean.
  [[nodiscard]] double seconds() const;
  /// These return the ends of its 95% confidence interval. After one run they equal seconds().
  [[nodiscard]] double low() const;
  [[nodiscard]] double high() const;
  [[nodiscard]] bool overlaps(const Timing& other) const {
    return low() <= other.high() && other.low() <= high();
  }
  [[nodiscard]] Json json() const;

 private:
  [[nodiscard]] double half_width() const;
  std::vector<double> logarithms_;
};

/// Runs executables in turns, one at a time, until their order is clear. `run` takes the index of
/// one and returns its seconds. Those that are clearly slower than the best of the `strict` ones
/// are not run further, as they would never be chosen.
std::vector<Timing> time_in_turns(const std::vector<bool>& strict,
                                  const std::function<double(std::size_t)>& run,
                                  Deadline::Time deadline);

}  // namespace fpmatrix::study
