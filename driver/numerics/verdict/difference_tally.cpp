#include "driver/numerics/verdict/difference_tally.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cstdint>
#include <tuple>

namespace fpmatrix::verdict {
namespace {

constexpr std::uint64_t exponent_mask = 0x7ffULL << 52;

std::uint64_t pattern_of(double value) {
  return std::bit_cast<std::uint64_t>(value);
}

/// Returns 2^floor(log2(size)) for a normal number, and 0 for a subnormal.
double binade_of(double size) {
  return std::bit_cast<double>(pattern_of(size) & exponent_mask);
}

/// Returns 1022 + ceil(log2(value)), for a positive number.
std::size_t ceiling_exponent(double value) {
  return (pattern_of(value) - 1) >> 52;
}

/// The histogram bin of a number of ULPs, by its ceiling_exponent. All edges are powers of two.
const auto ulp_bins = [] {
  std::array<std::uint8_t, 2048> bins{};
  for (std::size_t exponent = 0; exponent < bins.size(); ++exponent) {
    for (const double edge : host_ref::ulp_bin_edges)
      bins[exponent] += exponent > ceiling_exponent(edge);
  }
  return bins;
}();

#ifdef __x86_64__
[[gnu::target("avx2")]] inline __m256d four_from(const double* values) {
  return _mm256_loadu_pd(values);
}

[[gnu::target("avx2")]] inline __m256d four_from(const float* values) {
  return _mm256_cvtps_pd(_mm_loadu_ps(values));
}

[[gnu::target("avx2")]] inline double largest_of(__m256d lanes, double known) {
  return std::max({known, lanes[0], lanes[1], lanes[2], lanes[3]});
}

[[gnu::target("avx2")]] inline std::uint64_t sum_of(__m256i lanes) {
  return std::uint64_t{0} + lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

/// Adds one to each lane of `counts` in which the comparison holds.
[[gnu::target("avx2")]] inline __m256i count_lanes(__m256i counts, __m256d comparison) {
  return _mm256_sub_epi64(counts, _mm256_castpd_si256(comparison));
}

[[gnu::target("avx2")]] inline __m256i ceiling_exponents(__m256d values) {
  return _mm256_srli_epi64(_mm256_castpd_si256(values) - 1, 52);
}
#endif

}  // namespace

DifferenceTally::DifferenceTally(const host_ref::Format& precision, const TallyOptions& options)
    : options_(options),
      bits_(precision.significand_bits),
      smallest_normal_(std::ldexp(1.0, precision.min_exponent())),
      ulps_per_binade_(std::ldexp(1.0, bits_ - 1)) {}

void DifferenceTally::add(double x, double y, std::size_t position) {
  found.pattern_balance += pattern_of(x) - pattern_of(y);
  const bool are_nans = std::isnan(x) && std::isnan(y);
  const int fills = (x == options_.fill_values[0]) + (y == options_.fill_values[1]);
  found.nan_pairs += are_nans;
  if (pattern_of(x) == pattern_of(y) || are_nans || fills == 2) return add_equal(x);
  const double size = std::max(std::abs(x), std::abs(y));
  double rank = HUGE_VAL;
  if (fills == 1) {
    ++found.fill_values;
    ++found.bits_histogram[0];
  } else if (!std::isfinite(x) || !std::isfinite(y)) {
    ++(std::isnan(x) || std::isnan(y) ? found.classes.nan : found.classes.infinity);
    ++found.bits_histogram[0];
  } else if (const double distance = std::min(std::abs(x - y), DBL_MAX);
             options_.tolerance > 0 && distance <= options_.tolerance * size) {
    ++found.tolerated;
    return add_equal(size);
  } else if (size == 0) {
    ++found.classes.signed_zero;
    ++found.bits_histogram[bits_ - 1];
    rank = DBL_MIN;
  } else {
    found.second_larger += std::abs(y) > std::abs(x);
    rank = add_distance(distance, size);
  }
  ++found.differing;
  if (rank > worst_rank) std::tie(worst_rank, worst_position) = std::pair(rank, position);
}

void DifferenceTally::add_same_digits(double x, double y) {
  found.pattern_balance += pattern_of(x) - pattern_of(y);
  ++found.same_digits;
  add_equal(x);
}

void DifferenceTally::add_equal(double value) {
  ++found.bits_histogram[bits_];
  if (std::isfinite(value)) found.largest_value = std::max(found.largest_value, std::abs(value));
}

double DifferenceTally::add_distance(double distance, double size) {
  const double ulps = distance / std::max(binade_of(size), smallest_normal_) * ulps_per_binade_;
  const double relative = distance / size;
  found.max_ulp = std::max(found.max_ulp, ulps);
  found.total_ulp += ulps;
  found.max_absolute = std::max(found.max_absolute, distance);
  found.max_relative = std::max(found.max_relative, relative);
  found.largest_value = std::max(found.largest_value, size);
  ++found.ulp_histogram[ulp_bins[ceiling_exponent(ulps)]];
  const int agreeing = 1022 - static_cast<int>(ceiling_exponent(relative));
  ++found.bits_histogram[std::clamp(agreeing, 0, bits_ - 1)];
  return ulps;
}

#ifdef __x86_64__
template <class X, class Y>
std::size_t DifferenceTally::add_ordinary_groups(const X* x, const Y* y, std::size_t count) {
  const __m256d zero = _mm256_setzero_pd();
  const __m256d sign = _mm256_set1_pd(-0.0);
  const __m256d exponents = _mm256_set1_pd(HUGE_VAL);
  const __m256d tolerance = _mm256_set1_pd(options_.tolerance);
  const __m256d fill_a = _mm256_set1_pd(options_.fill_values[0]);
  const __m256d fill_b = _mm256_set1_pd(options_.fill_values[1]);
  const __m256d smallest_normal = _mm256_set1_pd(smallest_normal_);
  const __m256d ulps_per_binade = _mm256_set1_pd(ulps_per_binade_);
  const __m256d most_ulps = _mm256_set1_pd(found.max_ulp);
  const int bits = bits_;
  const bool has_histograms = options_.has_histograms;
  __m256d total_ulp = zero;
  __m256d max_absolute = zero;
  __m256d max_relative = zero;
  __m256d largest = zero;
  __m256i unequal_count = _mm256_setzero_si256();
  __m256i differing = unequal_count;
  __m256i second_larger = unequal_count;
  __m256i balance = unequal_count;
  std::size_t done = 0;
  for (; done + 4 <= count; done += 4) {
    const __m256d a = four_from(x + done);
    const __m256d b = four_from(y + done);
    const __m256d size_a = _mm256_andnot_pd(sign, a);
    const __m256d size_b = _mm256_andnot_pd(sign, b);
    const __m256d size = _mm256_max_pd(size_a, size_b);
    const __m256d distance = _mm256_andnot_pd(sign, a - b);
    const __m256i gap = _mm256_sub_epi64(_mm256_castpd_si256(a), _mm256_castpd_si256(b));
    // A NaN or an infinity on either side makes the distance one too.
    if (_mm256_movemask_pd(_mm256_cmp_pd(distance, exponents, _CMP_LT_OQ)) != 0xf) break;
    if (_mm256_testz_si256(gap, gap) == 0) {
      const __m256d unequal = _mm256_cmp_pd(distance, zero, _CMP_GT_OQ);
      const __m256d differs = _mm256_cmp_pd(distance, tolerance * size, _CMP_GT_OQ);
      const __m256d counted = _mm256_and_pd(differs, distance);
      const __m256d binade = _mm256_max_pd(_mm256_and_pd(size, exponents), smallest_normal);
      const __m256d ulps = counted / binade * ulps_per_binade;
      const __m256d relative = _mm256_and_pd(differs, counted / size);
      const __m256d is_fill =
          _mm256_or_pd(_mm256_cmp_pd(a, fill_a, _CMP_EQ_OQ), _mm256_cmp_pd(b, fill_b, _CMP_EQ_OQ));
      // Only these sign bits count: two zeros of opposite sign, a fill value, and a new maximum.
      const __m256d special = _mm256_or_pd(_mm256_blendv_pd(_mm256_xor_pd(a, b), is_fill, unequal),
                                           _mm256_cmp_pd(ulps, most_ulps, _CMP_GT_OQ));
      if (_mm256_movemask_pd(special) != 0) break;
      total_ulp += ulps;
      max_absolute = _mm256_max_pd(max_absolute, counted);
      max_relative = _mm256_max_pd(max_relative, relative);
      unequal_count = count_lanes(unequal_count, unequal);
      differing = count_lanes(differing, differs);
      second_larger = count_lanes(
          second_larger, _mm256_and_pd(differs, _mm256_cmp_pd(size_b, size_a, _CMP_GT_OQ)));
      balance = _mm256_add_epi64(balance, gap);
      if (has_histograms) {
        // A lane that does not differ adds 0, because a branch would often be mispredicted.
        const __m256i ones = _mm256_srli_epi64(_mm256_castpd_si256(differs), 63);
        const __m256i ulp_exponent = ceiling_exponents(ulps) & 0x7ff;
        const __m256i agreeing = _mm256_min_epi32(
            _mm256_subs_epu16(_mm256_set1_epi64x(1022), ceiling_exponents(relative)),
            _mm256_set1_epi64x(bits - 1));
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; ++lane) {
          found.ulp_histogram[ulp_bins[ulp_exponent[lane]]] += ones[lane];
          found.bits_histogram[agreeing[lane]] += ones[lane];
        }
      }
    }
    largest = _mm256_max_pd(largest, size);
  }
  found.differing += sum_of(differing);
  found.tolerated += sum_of(unequal_count) - sum_of(differing);
  found.bits_histogram[bits] += done - sum_of(differing);
  found.second_larger += sum_of(second_larger);
  found.pattern_balance += sum_of(balance);
  found.total_ulp += total_ulp[0] + total_ulp[1] + total_ulp[2] + total_ulp[3];
  found.max_absolute = largest_of(max_absolute, found.max_absolute);
  found.max_relative = largest_of(max_relative, found.max_relative);
  found.largest_value = largest_of(largest, found.largest_value);
  return done;
}
#endif

template <class X, class Y>
void DifferenceTally::add_run(const X* x, const Y* y, std::size_t count, std::size_t first) {
  // Special values tend to come together, so a few more pairs than one group are added singly.
  constexpr std::size_t added_singly = 16;
  for (std::size_t k = 0; k < count;) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && count - k >= 4)
      k += add_ordinary_groups(x + k, y + k, count - k);
#endif
    for (const std::size_t end = std::min(count, k + added_singly); k < end; ++k)
      add(x[k], y[k], first + k);
  }
}

template void DifferenceTally::add_run(const float*, const float*, std::size_t, std::size_t);
template void DifferenceTally::add_run(const float*, const double*, std::size_t, std::size_t);
template void DifferenceTally::add_run(const double*, const float*, std::size_t, std::size_t);
template void DifferenceTally::add_run(const double*, const double*, std::size_t, std::size_t);

}  // namespace fpmatrix::verdict
