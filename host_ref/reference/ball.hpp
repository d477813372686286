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

  /// Of the midpoint; zero if that is not finite.
  [[nodiscard]] Magnitude magnitude() const {
    if (mpfr_regular_p(mid) == 0) return {};
    long exponent = 0;
    const double fraction = mpfr_get_d_2exp(&exponent, mid, MPFR_RNDA);
    return Magnitude(fraction, exponent);
  }

  mpfr_t mid;
  Magnitude radius;
  Magnitude error_bound;  ///< As ExactElement::error_bound.
  int input_offset = -1;  ///< If this is an input element.
};

/// What Exact's operators need to know and have to tell, as they have no other arguments.
struct Evaluation {
  Format format = f64;
  mpfr_prec_t working_bits = 128;
  bool undecided = false;  ///< A ball was too wide for a comparison, a sign or a slope.
  std::vector<int> reads;
  std::set<std::string> uses;  ///< "math-library", "team-sum".
};

Evaluation& evaluation();

}  // namespace fpmatrix::host_ref
