// The accumulator's fast path. Adding 1.5 × 2^k to a much smaller term rounds it to a multiple of
// 2^(k-52), and leaves that multiple as an integer in the sum's low bits. The integers of a block
// add exactly, and so each pass takes the leading 51 bits off every term with four instructions.
// It needs AVX2. Other processors add the terms one at a time, which gives the same sum.

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

#include "host_ref/linear/accumulator.hpp"

#define FPMATRIX_AVX2 __attribute__((target("avx2,fma")))

namespace fpmatrix::linear {
namespace {

template <bool Products, class T>
void add_singly(Accumulator& sum, const T* x, const T* y, std::size_t count, bool negate) {
  for (std::size_t k = 0; k < count; ++k) {
    const double signed_x = negate ? -x[k] : x[k];
    Products ? sum.add_product(signed_x, y[k]) : sum.add(signed_x);
  }
}

}  // namespace

#ifdef __x86_64__
namespace {

constexpr std::size_t block_terms = 512;  // 512 integers of 51 bits cannot overflow.
constexpr std::size_t step_terms = 8;
constexpr int slice_bits = 51;

bool has_avx2() {
  static const bool has = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return has;
}

FPMATRIX_AVX2 __m256d load_four(const double* from) {
  return _mm256_loadu_pd(from);
}

FPMATRIX_AVX2 __m256d load_four(const float* from) {
  return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

FPMATRIX_AVX2 __m256d absolute(__m256d values) {
  return _mm256_andnot_pd(_mm256_set1_pd(-0.0), values);
}

FPMATRIX_AVX2 double total(__m256d values) {
  return (values[0] + values[1]) + (values[2] + values[3]);
}

/// Returns 1.5 × 2^exponent.
double splitter(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52 | 1ULL << 51);
}

/// Returns the least k for which value < 2^k.
int exponent_above(double value) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52) - 1022;
}

/// Returns whether any product is so small that its rounding error may underflow.
bool any_product_is_tiny(const double* x, const double* y, std::size_t count) {
  bool tiny = false;
  for (std::size_t k = 0; k < count; ++k) {
    tiny |= std::abs(x[k] * y[k]) < 0x1p-900 && x[k] != 0 && y[k] != 0;
  }
  return tiny;
}

}  // namespace

struct BlockAdder {
  Accumulator& sum;
  bool negate;
  alignas(32) double terms[block_terms];
  alignas(32) double errors[block_terms];  ///< The rounding errors of products of doubles.

  BlockAdder(Accumulator& into, bool negated) : sum(into), negate(negated) {}

  FPMATRIX_AVX2 void deposit_slice(__m256i integers, std::size_t count, int exponent) {
    alignas(32) std::uint64_t lanes[4];
    _mm256_store_si256(reinterpret_cast<__m256i*>(lanes), integers);
    const auto slice =
        static_cast<std::int64_t>(lanes[0] + lanes[1] + lanes[2] + lanes[3] -
                                  count * std::bit_cast<std::uint64_t>(splitter(exponent)));
    sum.deposit((slice < 0) != negate, std::abs(slice), exponent - 52);
  }

  /// Moves two slices of values below 2^limit into the sum. Returns whether any bits remain.
  FPMATRIX_AVX2 bool take_slices(double* values, std::size_t count, int limit) {
    const __m256d upper = _mm256_set1_pd(splitter(limit + 1));
    const __m256d lower = _mm256_set1_pd(splitter(limit + 1 - slice_bits));
    __m256i upper_sum = _mm256_setzero_si256();
    __m256i lower_sum = _mm256_setzero_si256();
    __m256d remains = _mm256_setzero_pd();
#pragma GCC unroll 2
    for (std::size_t k = 0; k < count; k += 4) {
      __m256d value = _mm256_load_pd(values + k);
      __m256d shifted = value + upper;
      upper_sum = _mm256_add_epi64(upper_sum, _mm256_castpd_si256(shifted));
      value -= shifted - upper;
      shifted = value + lower;
      lower_sum = _mm256_add_epi64(lower_sum, _mm256_castpd_si256(shifted));
      value -= shifted - lower;
      remains = _mm256_or_pd(remains, value);
      _mm256_store_pd(values + k, value);
    }
    deposit_slice(upper_sum, count, limit + 1);
    deposit_slice(lower_sum, count, limit + 1 - slice_bits);
    const __m256i bits = _mm256_castpd_si256(absolute(remains));
    return _mm256_testz_si256(bits, bits) == 0;
  }

  /// Adds values below 2^limit to the sum. If they span hundreds of binades, the bits that remain
  /// after the vector passes are added one value at a time.
  FPMATRIX_AVX2 void take_all(double* values, std::size_t count, int limit) {
    for (int pass = 0; pass < 6 && limit > -800; ++pass, limit -= 2 * slice_bits) {
      if (!take_slices(values, count, limit)) return;
    }
    for (std::size_t k = 0; k < count; ++k) sum.deposit(negate ? -values[k] : values[k]);
  }

  /// Returns false, having added nothing, for a block near the ends of the exponent range.
  template <bool Products, class T>
  FPMATRIX_AVX2 bool add_block(const T* x, const T* y, std::size_t count) {
    constexpr bool inexact = Products && std::is_same_v<T, double>;
    __m256d magnitude[2] = {};
    __m256d squares[2] = {};
    __m256d smallest = _mm256_set1_pd(1);
    for (std::size_t step = 0; step < count; step += step_terms) {
      __builtin_prefetch(x + step + block_terms);
      if constexpr (Products) __builtin_prefetch(y + step + block_terms);
#pragma GCC unroll 2
      for (std::size_t half = 0; half < 2; ++half) {
        const std::size_t k = step + 4 * half;
        __m256d term = load_four(x + k);
        if constexpr (Products) term *= load_four(y + k);
        if constexpr (inexact) {
          _mm256_store_pd(errors + k, _mm256_fmsub_pd(load_four(x + k), load_four(y + k), term));
          smallest = _mm256_min_pd(smallest, absolute(term));
        }
        _mm256_store_pd(terms + k, term);
        magnitude[half] += absolute(term);
        squares[half] = _mm256_fmadd_pd(term, term, squares[half]);
      }
    }
    if constexpr (inexact) {
      const __m256d small = _mm256_cmp_pd(smallest, _mm256_set1_pd(0x1p-900), _CMP_LT_OQ);
      if (_mm256_movemask_pd(small) != 0 && any_product_is_tiny(x, y, count)) return false;
    }
    const double size = total(magnitude[0] + magnitude[1]);
    if (size == 0) return true;
    if (!(size > 0x1p-500 && size < 0x1p500)) return false;
    sum.magnitude_ += size;
    sum.squares_ += total(squares[0] + squares[1]);
    take_all(terms, count, exponent_above(size));
    if constexpr (inexact) take_all(errors, count, exponent_above(size) - 53);
    return true;
  }

  template <bool Products, class T>
  void add(const T* x, const T* y, std::size_t count) {
    for (std::size_t done = 0; done < count;) {
      std::size_t size = std::min(block_terms, count - done);
      if (size >= step_terms) size -= size % step_terms;
      if (size < step_terms || !has_avx2() || !add_block<Products>(x + done, y + done, size))
        add_singly<Products>(sum, x + done, y + done, size, negate);
      done += size;
    }
  }
};
#else
struct BlockAdder {
  Accumulator& sum;
  bool negate;

  BlockAdder(Accumulator& into, bool negated) : sum(into), negate(negated) {}

  template <bool Products, class T>
  void add(const T* x, const T* y, std::size_t count) {
    add_singly<Products>(sum, x, y, count, negate);
  }
};
#endif

template <class T>
void Accumulator::add(const T* terms, std::size_t count, bool negate) {
  BlockAdder(*this, negate).add<false>(terms, terms, count);
}

template <class T>
void Accumulator::add_products(const T* x, const T* y, std::size_t count, bool negate) {
  BlockAdder(*this, negate).add<true>(x, y, count);
}

template void Accumulator::add(const float*, std::size_t, bool);
template void Accumulator::add(const double*, std::size_t, bool);
template void Accumulator::add_products(const float*, const float*, std::size_t, bool);
template void Accumulator::add_products(const double*, const double*, std::size_t, bool);

}  // namespace fpmatrix::linear
