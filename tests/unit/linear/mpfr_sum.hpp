#pragma once

#include <cstdint>  // Before mpfr.h, which looks for it.

#include <mpfr.h>

namespace fpmatrix::linear {

/// The oracle: a sum in MPFR, with so many bits that no addition rounds.
class MpfrSum {
 public:
  MpfrSum() {
    mpfr_init2(sum_, 4400);
    mpfr_init2(term_, 106);
    mpfr_set_zero(sum_, 1);
  }
  ~MpfrSum() { mpfr_clears(sum_, term_, nullptr); }
  MpfrSum(const MpfrSum&) = delete;
  MpfrSum& operator=(const MpfrSum&) = delete;

  void add(double x, double y = 1) {
    mpfr_set_d(term_, x, MPFR_RNDN);
    mpfr_mul_d(term_, term_, y, MPFR_RNDN);
    mpfr_add(sum_, sum_, term_, MPFR_RNDN);
  }
  [[nodiscard]] float as_float() const { return mpfr_get_flt(sum_, MPFR_RNDN); }
  [[nodiscard]] double as_double() const { return mpfr_get_d(sum_, MPFR_RNDN); }
  [[nodiscard]] long double as_f80() const {
    MPFR_DECL_INIT(rounded, 64);
    mpfr_set(rounded, sum_, MPFR_RNDN);
    return mpfr_get_ld(rounded, MPFR_RNDN);
  }

 private:
  mpfr_t sum_;
  mpfr_t term_;
};

}  // namespace fpmatrix::linear
