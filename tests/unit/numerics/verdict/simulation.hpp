#pragma once

// Programs, right and wrong, written as their authors would and with none of the library's code.

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "driver/numerics/verdict/verdict.hpp"

namespace fpmatrix::verdict {

using Random = std::mt19937_64;

template <class T>
struct Dense {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<T> values = std::vector<T>(rows * columns);

  T& operator()(std::size_t row, std::size_t column) { return values[row * columns + column]; }
  T operator()(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
  [[nodiscard]] linear::MatrixView view() const {
    return linear::matrix_view(values.data(), rows, columns);
  }
};

template <class T>
using RealOf = decltype(std::abs(T{}));

template <class T>
const host_ref::Format& format_of() {
  return sizeof(RealOf<T>) == 4 ? host_ref::f32 : host_ref::f64;
}

/// Applies `change` to each real and imaginary part, in the order of memory.
template <class T, class Change>
Dense<T> changed(Dense<T> matrix, Change change) {
  auto* scalars = reinterpret_cast<RealOf<T>*>(matrix.values.data());
  const std::size_t count = matrix.values.size() * sizeof(T) / sizeof(RealOf<T>);
  for (std::size_t k = 0; k < count; ++k) scalars[k] = change(scalars[k]);
  return matrix;
}

template <class T>
Dense<T> uniform(Random& random, std::size_t rows, std::size_t columns, double low = -1) {
  return changed(Dense<T>{rows, columns},
                 [&](double) { return std::uniform_real_distribution<double>(low, 1)(random); });
}

template <class T>
Dense<T> cut(const Dense<T>& matrix, int bits, bool truncate = false) {
  return changed(matrix, [&](double value) {
    int exponent = 0;
    const double units = std::ldexp(std::frexp(value, &exponent), bits);
    return std::ldexp(truncate ? std::trunc(units) : std::rint(units), exponent - bits);
  });
}

/// The same memory, taken as column-major.
template <class T>
Dense<T> misread(const Dense<T>& matrix) {
  Dense<T> read = matrix;
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    for (std::size_t column = 0; column < matrix.columns; ++column) {
      read(row, column) = matrix.values[column * matrix.rows + row];
    }
  }
  return read;
}

enum class Summation { forward, backward, pairwise, lanes, shuffled, sorted, largest_first, count };

template <class T>
T pairwise(const T* terms, std::size_t count) {
  return count == 1 ? *terms
                    : pairwise(terms, count / 2) + pairwise(terms + count / 2, count - count / 2);
}

template <class T>
T add_up(std::vector<T>& terms, Summation order) {
  if (order == Summation::pairwise) return pairwise(terms.data(), terms.size());
  if (order == Summation::backward) std::reverse(terms.begin(), terms.end());
  if (order == Summation::shuffled) std::shuffle(terms.begin(), terms.end(), std::minstd_rand(1));
  if (order == Summation::sorted) {
    std::sort(terms.begin(), terms.end(), [](T a, T b) { return std::real(a) < std::real(b); });
  }
  if (order == Summation::largest_first) {
    std::sort(terms.begin(), terms.end(), [](T a, T b) { return std::norm(a) > std::norm(b); });
  }
  std::vector<T> lanes(order == Summation::lanes ? 6 : 1);
  for (std::size_t k = 0; k < terms.size(); ++k) lanes[k % lanes.size()] += terms[k];
  return std::accumulate(lanes.begin(), lanes.end(), T{});
}

template <class T>
Dense<T> multiply(const Dense<T>& a, const Dense<T>& b, Summation order = Summation::forward,
                  std::size_t dropped = 0) {
  Dense<T> c{a.rows, b.columns};
  std::vector<T> terms(a.columns - dropped);
  for (std::size_t row = 0; row < c.rows; ++row) {
    for (std::size_t column = 0; column < c.columns; ++column) {
      for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = a(row, k) * b(k, column);
      c(row, column) = add_up(terms, order);
    }
  }
  return c;
}

template <class T>
Verdict judge_product(const Dense<T>& a, const Dense<T>& b, const Dense<T>& c) {
  return judge(Reference(linear::gemm(a.view(), b.view()), 1), c.view(), format_of<T>());
}

inline std::vector<std::string> ids_of(const Verdict& verdict) {
  std::vector<std::string> ids;
  for (const Hypothesis& hypothesis : verdict.hypotheses) ids.push_back(hypothesis.id);
  return ids;
}

}  // namespace fpmatrix::verdict
