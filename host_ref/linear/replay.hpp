#pragma once

#include <cstddef>

#include "host_ref/format.hpp"
#include "host_ref/linear/product.hpp"

namespace fpmatrix::linear {

/// One way to write the loop that computes an output.
struct Loop {
  enum class Width { working, f64, x87 };
  /// A complex term has two products for each part. A real term is either separate or chained.
  enum class Terms {
    separate,      ///< s += a*b + c*d, rounding everything
    chained,       ///< s = fma(c, d, fma(a, b, s))
    chained_back,  ///< s = fma(a, b, fma(c, d, s))
    first_fused,   ///< s += fma(a, b, c*d)
    second_fused,  ///< s += fma(c, d, a*b)
    wide,          ///< Products as wide as the accumulator.
    x87,           ///< Each step in 80 bits, then rounded to the accumulator.
  };

  Terms terms = Terms::separate;
  Width accumulator = Width::working;
  /// The number of interleaved sums, at most 64. They are combined by halving, and the remaining
  /// terms are added last.
  int lanes = 1;
};

/// Returns the value that `loop` computes for one output. The working precision is f32 or f64.
double replay(const Product& product, std::size_t output, Scalar working, const Loop& loop);

/// Returns the largest error of this output in `precision` over several orders of addition: as
/// given, in lanes, and sorted by value or magnitude. It is large if rounding errors are
/// correlated.
double hardest_order_error(const Product& product, std::size_t output, const ExactOutput& exact,
                           const host_ref::Format& precision);

/// Returns an approximation of term `k` of an output. A complex term includes both its products.
long double term_of(const Product& product, const Place& place, std::size_t k);

}  // namespace fpmatrix::linear
