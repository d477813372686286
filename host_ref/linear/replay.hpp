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
  int lanes = 1;  ///< At most 64 interleaved sums, folded in halves. The remainder is added last.
};

/// The bits that `loop` gives for one output. The working precision is f32 or f64.
double replay(const Product& product, std::size_t output, Scalar working, const Loop& loop);

/// The largest error that this output shows in `precision` when its terms are added in some hard
/// orders: as given, in lanes, sorted, and largest first. Large where rounding errors line up.
double hardest_order_error(const Product& product, std::size_t output, const ExactOutput& exact,
                           const host_ref::Format& precision);

/// Term `k` of an output, with both products if it is complex. Not exact.
long double term_of(const Product& product, const Place& place, std::size_t k);

}  // namespace fpmatrix::linear
