#pragma once

#include <array>
#include <cstdint>

namespace fpmatrix::host_ref {

/// One output of a kernel, evaluated in real arithmetic.
struct ExactElement {
  long double rounded = 0;  ///< The exact value, correctly rounded to the data format.
  /// A first-order bound on the error from rounding each operation, in source order.
  long double error_bound = 0;
  double residual = 0;            ///< (exact - rounded), in ULPs.
  std::int32_t ulp_exponent = 0;  ///< One ULP is two to this power.
  std::int32_t settled = 1;       ///< 0 if no working precision could prove the rounding.
};

/// Which input elements one item used, as offsets into the input arrays laid end to end.
struct ItemReads {
  std::int32_t count = 0;
  std::array<std::int32_t, 8> first{};
};

}  // namespace fpmatrix::host_ref
