#pragma once

#include <optional>
#include <string_view>

#include "host_ref/format.hpp"

namespace fpmatrix::logs {

/// How far apart two printed numbers are.
struct Distance {
  double ulps = 0;
  std::string_view format;
  /// The size in ULPs of one unit in the last printed digit. Above 1, printing has lost some bits.
  double resolution = 0;
};

/// Returns the distance in ULPs of `format`, or of the narrowest wider format that both numbers
/// could have been printed from, up to `widest`. Returns nothing if either is not finite, or if
/// both are integers, which are treated as counts.
std::optional<Distance> distance(std::string_view one, std::string_view other,
                                 const host_ref::Format& format,
                                 const host_ref::Format& widest = host_ref::f80);

/// Returns the number of significant decimal digits needed to distinguish all values of the format.
int digits_for(const host_ref::Format& format);

}  // namespace fpmatrix::logs
