#pragma once

#include <optional>

#include "driver/numerics/trace/records.hpp"

namespace fpmatrix::trace {

/// How the gap between A's and B's versions of one value came about. It follows the operand that
/// contributed most, back to where the gap began. Sizes are binary logarithms of relative gaps.
struct Gap {
  struct Growth {
    std::uint32_t site = 0;  ///< Of A.
    float bits = 0;
  };

  double a = 0;  ///< Both are magnitudes.
  double b = 0;
  float size = 0;
  float one_rounding = 0;  ///< The size of one rounding in the narrowest format on the way.
  float inherited = 0;     ///< The bits of gap that came from no known operand.
  std::uint32_t steps = 0;
  Growth largest_step;
  std::array<Growth, 2> by_line;  ///< The two lines with the most growth that has lasted.
  /// True if the gap began after a flipped decision, in values that had not differed before.
  bool is_from_decision = false;

  [[nodiscard]] float total() const { return size - one_rounding; }
};

/// Keeps the gaps of recent values in a table of fixed size. A value is found by its bits, which
/// follows it through registers and memory alike.
class GapHistory {
 public:
  explicit GapHistory(const std::vector<Site>& sites_of_a) : sites_(sites_of_a) {}

  /// Returns the gap of a value of B whose counterpart is an operand of `a`, or of A's last few
  /// unpaired operations. Returns null if there is none.
  [[nodiscard]] const Gap* find(double of_b, const Record& a) const;
  /// Records two paired operations whose results differ. Returns null unless both are finite.
  const Gap* add(const Record& a, const Record& b, const Site& site_of_b, bool is_after_flip);
  /// Notes an operation that only A has, such as the product of a sum that B fuses.
  void add_unpaired(const Record& a);

 private:
  struct Slot {
    Gap gap;
    bool was_replaced = false;
  };

  [[nodiscard]] const Gap* largest_cause(const Record& a, const Record& b, Kind kind) const;
  void credit(Gap& gap, std::uint32_t site, float bits) const;

  const std::vector<Site>& sites_;
  std::vector<Slot> slots_ = std::vector<Slot>(1 << 17);
  std::array<double, 8> unpaired_operands_{};
  std::size_t unpaired_count_ = 0;
};

enum class Pattern { drift, cancellation, amplification, chaos, decision };

/// Returns the way in which the gap grew, or nothing if too little of its history is known.
std::optional<Pattern> pattern_of(const Gap& gap, const std::vector<Site>& sites_of_a);

}  // namespace fpmatrix::trace
