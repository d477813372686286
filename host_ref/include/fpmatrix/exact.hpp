// The scalar type with which a kernel computes its own exact reference. It does real arithmetic
// with a proven error radius.
#pragma once

#include <fpmatrix/problem.hpp>

namespace fpmatrix {

namespace host_ref {
struct Ball;
}

template <class T>
concept Builtin = !__is_class(T) && requires(T value) {
  static_cast<long double>(value);
};

class Exact {
 public:
  Exact();
  /// Rounds the constant to the format under study, as T(0.1) does in a variant, so that the
  /// reference measures only the error of the arithmetic.
  template <Builtin Number>
  Exact(Number constant) : Exact(rounded(constant)) {}  // NOLINT(google-explicit-constructor)
  Exact(const Exact& other);
  Exact(Exact&& other) noexcept : ball_(other.ball_) { other.ball_ = nullptr; }
  Exact& operator=(Exact other) noexcept;
  ~Exact();

  static Exact unrounded(long double constant);
  /// Returns the value. If it is an input, records that the current item has read it.
  [[nodiscard]] const host_ref::Ball& read() const;
  [[nodiscard]] host_ref::Ball& ball() { return *ball_; }

  explicit operator long long() const;
  explicit operator long() const { return static_cast<long long>(*this); }
  explicit operator int() const { return static_cast<int>(static_cast<long long>(*this)); }

 private:
  static Exact rounded(long double constant);
  host_ref::Ball* ball_;
};

/// Replaces the double accumulator of a kernel whose data is float.
struct ExactDouble : Exact {
  ExactDouble() = default;
  ExactDouble(const Exact& value) : Exact(value) {}
  template <Builtin Number>
  ExactDouble(Number constant) : Exact(unrounded(static_cast<double>(constant))) {}
};

// A bare constant, as in 0.1 * x, keeps its own type's value.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): RESULT is a type.
#define FPMATRIX_BINARY(RESULT, OP)                                                          \
  RESULT operator OP(const Exact& x, const Exact& y);                                        \
  template <Builtin N> RESULT operator OP(const Exact& x, N y) { return x OP Exact::unrounded(y); } \
  template <Builtin N> RESULT operator OP(N x, const Exact& y) { return Exact::unrounded(x) OP y; }
// NOLINTEND(bugprone-macro-parentheses)
#define FPMATRIX_ARITHMETIC(OP) \
  FPMATRIX_BINARY(Exact, OP)    \
  template <class Y> Exact& operator OP##=(Exact& x, const Y& y) { return x = x OP y; }
// clang-format on
FPMATRIX_ARITHMETIC(+)
FPMATRIX_ARITHMETIC(-)
FPMATRIX_ARITHMETIC(*)
FPMATRIX_ARITHMETIC(/)
FPMATRIX_BINARY(bool, <)
FPMATRIX_BINARY(bool, <=)
FPMATRIX_BINARY(bool, >)
FPMATRIX_BINARY(bool, >=)
FPMATRIX_BINARY(bool, ==)
FPMATRIX_BINARY(bool, !=)
#undef FPMATRIX_ARITHMETIC
#undef FPMATRIX_BINARY

Exact operator-(const Exact& x);
Exact abs(const Exact& x);
Exact sqrt(const Exact& x);
Exact exp(const Exact& x);
Exact log(const Exact& x);
Exact sin(const Exact& x);
Exact cos(const Exact& x);
Exact tanh(const Exact& x);
Exact pow(const Exact& x, const Exact& y);
Exact fma(const Exact& x, const Exact& y, const Exact& z);
Exact copysign(const Exact& x, const Exact& y);
bool is_nan(const Exact& x);
bool is_inf(const Exact& x);
Complex<Exact> divide(const Complex<Exact>& x, const Complex<Exact>& y);
Exact sum_of(const Exact* terms, int n);

template <class Sum>
Sum team_sum(const Exact* terms, int n) {
  return sum_of(terms, n);
}

/// What a kernel library exports for each kernel.
struct ReferenceKernel {
  using Run = void (*)(int i, int n, const Exact* const* inputs, Exact* out);
  Problem (*problem)(int size);
  Run run;
  Run run_mixed;  ///< Null unless `run` takes an accumulator type.
};

}  // namespace fpmatrix
