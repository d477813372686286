#pragma once

#include <optional>
#include <string_view>

#include "host_ref/format.hpp"

namespace fpmatrix::check {

/// How far apart two printed numbers are.
struct Distance {
  double ulps = 0;
  std::string_view format;
  /// The ULPs in one step of the last printed digit. Above 1, printing has hidden some bits.
  double resolution = 0;
};

/// Counted in `format`, or in the narrowest wider one that both can have been printed from.
/// Nothing for two integers, which are counts, and for what is not finite.
std::optional<Distance> distance(std::string_view one, std::string_view other,
                                 const host_ref::Format& format);

/// The significant digits that tell all values of the format apart.
int digits_for(const host_ref::Format& format);

}  // namespace fpmatrix::check
