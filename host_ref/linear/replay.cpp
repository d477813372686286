#include "host_ref/linear/replay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <vector>

namespace fpmatrix::linear {
namespace {

using host_ref::as_x87;

/// Returns the sum as its accumulator keeps it. A long double stands for the x87's format.
template <class Sum>
Sum kept(Sum sum) {
  if constexpr (std::is_same_v<Sum, long double>) return as_x87(sum);
  return sum;
}

/// A term is a*b + c*d. For real data, c and d are zero.
template <class T>
struct Factors {
  T a, b, c, d;
};

template <class T>
Factors<T> factors_of(const Product& product, const Place& place, std::size_t k) {
  const auto left = [&](int part) { return static_cast<T>(product.left.at(place.row, k, part)); };
  const auto right = [&](int part) {
    return static_cast<T>(product.right.at(k, place.column, part));
  };
  if (product.parts() == 1) return {left(0), right(0), 0, 0};
  if (place.part == 0) return {left(0), right(0), -left(1), right(1)};
  return {left(0), right(1), left(1), right(0)};
}

template <class T, class Sum>
Sum add_term(Sum sum, const Factors<T>& term, Loop::Terms form) {
  const auto [a, b, c, d] = term;
  switch (form) {
    case Loop::Terms::chained:
      return std::fma(Sum{c}, Sum{d}, std::fma(Sum{a}, Sum{b}, sum));
    case Loop::Terms::chained_back:
      return std::fma(Sum{a}, Sum{b}, std::fma(Sum{c}, Sum{d}, sum));
    case Loop::Terms::first_fused:
      return sum + std::fma(a, b, c * d);
    case Loop::Terms::second_fused:
      return sum + std::fma(c, d, a * b);
    case Loop::Terms::wide:
      return sum + kept(kept(Sum{a} * b) + kept(Sum{c} * d));
    case Loop::Terms::x87:
      return as_x87(sum + as_x87(as_x87(static_cast<long double>(a) * b) +
                                 as_x87(static_cast<long double>(c) * d)));
    default:
      return sum + (a * b + c * d);
  }
}

template <class T, class Sum>
double run_loop(const Product& product, const Place& place, const Loop& loop) {
  std::array<Sum, 64> sums{};
  const std::size_t lanes = loop.lanes;
  const std::size_t whole = product.depth - product.depth % lanes;
  for (std::size_t k = 0; k < whole; k += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      sums[lane] = kept(add_term(sums[lane], factors_of<T>(product, place, k + lane), loop.terms));
    }
  }
  for (std::size_t half = lanes / 2; half > 0; half /= 2) {
    for (std::size_t lane = 0; lane < half; ++lane)
      sums[lane] = kept(sums[lane] + sums[lane + half]);
  }
  for (std::size_t k = whole; k < product.depth; ++k) {
    sums[0] = kept(add_term(sums[0], factors_of<T>(product, place, k), loop.terms));
  }
  return static_cast<T>(sums[0]);
}

template <class T>
double run_loop_in(const Product& product, const Place& place, const Loop& loop) {
  if (loop.accumulator == Loop::Width::x87) return run_loop<T, long double>(product, place, loop);
  if (loop.accumulator == Loop::Width::f64) return run_loop<T, double>(product, place, loop);
  return run_loop<T, T>(product, place, loop);
}

}  // namespace

double replay(const Product& product, std::size_t output, Scalar working, const Loop& loop) {
  const Place place = product.place_of(output);
  return working == Scalar::f32 ? run_loop_in<float>(product, place, loop)
                                : run_loop_in<double>(product, place, loop);
}

long double term_of(const Product& product, const Place& place, std::size_t k) {
  const auto [a, b, c, d] = factors_of<long double>(product, place, k);
  return a * b + c * d;
}

double hardest_order_error(const Product& product, std::size_t output, const ExactOutput& exact,
                           const host_ref::Format& precision) {
  const Narrowing narrow{precision.significand_bits, precision.exponent_bits};
  const auto round = [&](double value) {
    if (precision.significand_bits == 53) return value;
    return precision.significand_bits == 24 ? static_cast<float>(value) : narrow(value);
  };
  const Place place = product.place_of(output);
  std::vector<double> terms(product.depth);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[k] = round(static_cast<double>(term_of(product, place, k)));
    if (!std::isfinite(terms[k])) return HUGE_VAL;
  }
  double largest = 0;
  const auto try_order = [&](std::size_t lanes) {
    std::array<double, 8> sums{};
    for (std::size_t k = 0; k < terms.size(); ++k) {
      sums[k & (lanes - 1)] = round(sums[k & (lanes - 1)] + terms[k]);
    }
    for (std::size_t lane = 1; lane < lanes; ++lane) sums[0] = round(sums[0] + sums[lane]);
    largest = std::max(largest, std::abs(exact.error_of(sums[0])));
  };
  const auto try_both_ways = [&] {
    try_order(1);
    std::reverse(terms.begin(), terms.end());
    try_order(1);
  };
  for (const std::size_t lanes : {2, 4, 8}) try_order(lanes);
  try_both_ways();
  // Sorting more terms would take longer than the rest of the verdict.
  if (terms.size() > 1 << 22) return largest;
  std::sort(terms.begin(), terms.end());
  try_both_ways();
  std::sort(terms.begin(), terms.end(),
            [](double x, double y) { return std::abs(x) < std::abs(y); });
  try_both_ways();
  return largest;
}

}  // namespace fpmatrix::linear
