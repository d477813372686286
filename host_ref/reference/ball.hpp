#pragma once

#include <mpfr.h>

#include <set>
#include <string>
#include <vector>

#include "host_ref/format.hpp"
#include "host_ref/reference/magnitude.hpp"

namespace fpmatrix::host_ref {

/// A real number that lies within `radius` of `mid`.
struct Ball {
  explicit Ball(mpfr_prec_t bits) { mpfr_init2(mid, bits); }
  ~Ball() { mpfr_clear(mid); }
  Ball(const Ball&) = delete;
  Ball& operator=(const Ball&) = delete;

  /// Returns the magnitude of the midpoint, or zero if the midpoint is not finite.
  [[nodiscard]] Magnitude magnitude() const {
    if (mpfr_regular_p(mid) == 0) return {};
    long exponent = 0;
    const double fraction = mpfr_get_d_2exp(&exponent, mid, MPFR_RNDA);
    return Magnitude(fraction, exponent);
  }

  mpfr_t mid;
  Magnitude radius;
  Magnitude error_bound;  ///< See ExactElement::error_bound.
  int input_offset = -1;  ///< The offset in the inputs, or -1 if this is not an input element.
};

/// The settings and findings of the current evaluation. They are global, because Exact's operators
/// cannot take extra arguments.
struct Evaluation {
  Format format = f64;
  mpfr_prec_t working_bits = 128;
  bool undecided = false;  ///< A ball was too wide for a comparison, a sign or a slope.
  std::vector<int> reads;
  std::set<std::string> uses;  ///< The features used: "math-library" or "team-sum".
};

Evaluation& evaluation();

}  // namespace fpmatrix::host_ref
