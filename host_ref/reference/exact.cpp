#include <fpmatrix/exact.hpp>
#include <initializer_list>
#include <utility>

#include "host_ref/reference/ball.hpp"

namespace fpmatrix {

using host_ref::Ball;
using host_ref::evaluation;
using host_ref::Magnitude;

host_ref::Evaluation& host_ref::evaluation() {
  static Evaluation current;
  return current;
}

namespace {

const Magnitude one(1);
/// Derivatives are taken at the midpoint. Over a ball this narrow they vary by less than
/// `slope_margin`.
const Magnitude narrow(1, -24);
const Magnitude slope_margin(1 + 0x1p-20);

/// An operand, and the size of the result's derivative with respect to it.
struct Dependence {
  const Ball& operand;
  Magnitude slope;
};

Exact working_value() {
  Exact value;
  mpfr_set_prec(value.ball().mid, evaluation().working_bits);
  return value;
}

/// Sets the radius and the error bound of `result`, whose midpoint must already be set.
void propagate(Ball& result, int inexact, std::initializer_list<Dependence> dependences) {
  if (mpfr_number_p(result.mid) == 0) return;
  const Magnitude size = result.magnitude();
  if (inexact != 0) {
    // An inexact zero means that MPFR's own exponent range underflowed.
    result.radius = size.is_zero() ? Magnitude(1, mpfr_get_emin())
                                   : size * Magnitude(1, 1 - evaluation().working_bits);
  }
  result.error_bound = size * Magnitude(1, -evaluation().format.significand_bits);
  for (const auto& [operand, slope] : dependences) {
    result.radius = result.radius + slope * slope_margin * operand.radius;
    result.error_bound = result.error_bound + slope * operand.error_bound;
  }
}

void require_narrow(const Ball& ball, Magnitude scale) {
  if (scale * narrow < ball.radius) evaluation().undecided = true;
}

void require_known_sign(const Ball& ball) {
  if (mpfr_number_p(ball.mid) != 0) require_narrow(ball, ball.magnitude());
}

using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

/// Applies an MPFR function. `slope` returns the magnitude of its derivative, given those of the
/// operand and the result.
template <class Slope>
Exact apply(Unary function, const Ball& x, Slope slope) {
  Exact result = working_value();
  Ball& ball = result.ball();
  const int inexact = function(ball.mid, x.mid, MPFR_RNDN);
  propagate(ball, inexact, {{x, slope(x.magnitude(), ball.magnitude())}});
  return result;
}

Exact add(Binary function, const Ball& x, const Ball& y) {
  Exact result = working_value();
  propagate(result.ball(), function(result.ball().mid, x.mid, y.mid, MPFR_RNDN),
            {{x, one}, {y, one}});
  return result;
}

const Ball& library_argument(const Exact& x) {
  evaluation().uses.insert("math-library");
  return x.read();
}

/// Applies a function whose derivative is at most 1 in magnitude: sin, cos or tanh.
Exact apply_bounded(Unary function, const Exact& x) {
  return apply(function, library_argument(x), [](Magnitude, Magnitude) { return one; });
}

Exact with_sign(const Exact& x, bool negative) {
  Exact result = x;
  mpfr_setsign(result.ball().mid, result.ball().mid, negative, MPFR_RNDN);
  return result;
}

bool holds(int (*predicate)(mpfr_srcptr, mpfr_srcptr), const Exact& x, const Exact& y) {
  if (&x != &y && !(x.read().radius.is_zero() && y.read().radius.is_zero())) {
    require_known_sign((x - y).read());
  }
  return predicate(x.read().mid, y.read().mid) != 0;
}

}  // namespace

Exact::Exact() : ball_(new Ball(64)) {
  mpfr_set_zero(ball_->mid, 1);
}

Exact::Exact(const Exact& other) : ball_(new Ball(mpfr_get_prec(other.read().mid))) {
  mpfr_set(ball_->mid, other.ball_->mid, MPFR_RNDN);
  mpfr_setsign(ball_->mid, ball_->mid, mpfr_signbit(other.ball_->mid), MPFR_RNDN);
  ball_->radius = other.ball_->radius;
  ball_->error_bound = other.ball_->error_bound;
}

Exact& Exact::operator=(Exact other) noexcept {
  std::swap(ball_, other.ball_);
  return *this;
}

Exact::~Exact() {
  delete ball_;
}

Exact Exact::unrounded(long double constant) {
  Exact value;
  const auto narrower = static_cast<double>(constant);
  // mpfr_set_ld is many times slower.
  if (narrower == constant) {
    mpfr_set_d(value.ball_->mid, narrower, MPFR_RNDN);
  } else {
    mpfr_set_ld(value.ball_->mid, constant, MPFR_RNDN);
  }
  return value;
}

Exact Exact::rounded(long double constant) {
  return unrounded(evaluation().format.round(constant));
}

const Ball& Exact::read() const {
  if (ball_->input_offset >= 0) evaluation().reads.push_back(ball_->input_offset);
  return *ball_;
}

Exact::operator long long() const {
  const long whole = mpfr_get_si(read().mid, MPFR_RNDZ);
  const Exact nearest = unrounded(mpfr_get_si(read().mid, MPFR_RNDN));
  require_known_sign((*this - nearest).read());
  return whole;
}

Exact operator+(const Exact& x, const Exact& y) {
  return add(mpfr_add, x.read(), y.read());
}

Exact operator-(const Exact& x, const Exact& y) {
  return add(mpfr_sub, x.read(), y.read());
}

Exact operator*(const Exact& x, const Exact& y) {
  const Ball& a = x.read();
  const Ball& b = y.read();
  Exact result = working_value();
  Ball& product = result.ball();
  propagate(product, mpfr_mul(product.mid, a.mid, b.mid, MPFR_RNDN),
            {{a, b.magnitude() + b.radius}, {b, a.magnitude()}});
  if (mpfr_number_p(product.mid) == 0) {
    require_known_sign(a);
    require_known_sign(b);
  }
  return result;
}

Exact operator/(const Exact& x, const Exact& y) {
  const Ball& a = x.read();
  const Ball& b = y.read();
  require_known_sign(b);
  Exact result = working_value();
  Ball& quotient = result.ball();
  const int inexact = mpfr_div(quotient.mid, a.mid, b.mid, MPFR_RNDN);
  propagate(quotient, inexact,
            {{a, one / b.magnitude()}, {b, quotient.magnitude() / b.magnitude()}});
  if (mpfr_number_p(quotient.mid) == 0) require_known_sign(a);
  return result;
}

// clang-format off
bool operator<(const Exact& x, const Exact& y) { return holds(mpfr_less_p, x, y); }
bool operator<=(const Exact& x, const Exact& y) { return holds(mpfr_lessequal_p, x, y); }
bool operator>(const Exact& x, const Exact& y) { return holds(mpfr_greater_p, x, y); }
bool operator>=(const Exact& x, const Exact& y) { return holds(mpfr_greaterequal_p, x, y); }
bool operator==(const Exact& x, const Exact& y) { return holds(mpfr_equal_p, x, y); }
bool operator!=(const Exact& x, const Exact& y) { return !holds(mpfr_equal_p, x, y); }

Exact operator-(const Exact& x) { return with_sign(x, mpfr_signbit(x.read().mid) == 0); }
Exact abs(const Exact& x) { return with_sign(x, false); }
Exact sin(const Exact& x) { return apply_bounded(mpfr_sin, x); }
Exact cos(const Exact& x) { return apply_bounded(mpfr_cos, x); }
Exact tanh(const Exact& x) { return apply_bounded(mpfr_tanh, x); }
Exact fma(const Exact& x, const Exact& y, const Exact& z) { return x * y + z; }
bool is_nan(const Exact& x) { return mpfr_nan_p(x.read().mid) != 0; }
bool is_inf(const Exact& x) { return mpfr_inf_p(x.read().mid) != 0; }
// clang-format on

Exact copysign(const Exact& x, const Exact& y) {
  require_known_sign(y.read());
  return with_sign(x, mpfr_signbit(y.read().mid) != 0);
}

Exact sqrt(const Exact& x) {
  require_known_sign(x.read());
  return apply(mpfr_sqrt, x.read(),
               [](Magnitude, Magnitude root) { return Magnitude(0.5) / root; });
}

Exact exp(const Exact& x) {
  require_narrow(x.read(), one);
  return apply(mpfr_exp, library_argument(x), [](Magnitude, Magnitude power) { return power; });
}

Exact log(const Exact& x) {
  require_known_sign(x.read());
  return apply(mpfr_log, library_argument(x), [](Magnitude size, Magnitude) { return one / size; });
}

Exact pow(const Exact& x, const Exact& y) {
  const Ball& base = library_argument(x);
  const Ball& exponent = y.read();
  Exact result = working_value();
  Ball& power = result.ball();
  const int inexact = mpfr_pow(power.mid, base.mid, exponent.mid, MPFR_RNDN);
  const Magnitude logarithm(static_cast<double>(std::abs(base.magnitude().exponent()) + 1));
  require_narrow(base, base.magnitude() / (exponent.magnitude() + one));
  require_narrow(exponent, mpfr_sgn(base.mid) > 0 ? one / logarithm : Magnitude());
  propagate(power, inexact,
            {{base, power.magnitude() * exponent.magnitude() / base.magnitude()},
             {exponent, power.magnitude() * logarithm}});
  return result;
}

Complex<Exact> divide(const Complex<Exact>& x, const Complex<Exact>& y) {
  evaluation().uses.insert("math-library");
  const Exact norm = y.re * y.re + y.im * y.im;
  return {(x.re * y.re + x.im * y.im) / norm, (x.im * y.re - x.re * y.im) / norm};
}

Exact sum_of(const Exact* terms, int n) {
  evaluation().uses.insert("team-sum");
  Exact sum;
  for (int k = 0; k < n; ++k) sum += terms[k];
  return sum;
}

}  // namespace fpmatrix
