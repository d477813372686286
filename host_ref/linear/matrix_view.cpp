#include "host_ref/linear/matrix_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fpmatrix::linear {
namespace {

double power_of_ten(int exponent) {
  constexpr int reach = 330;
  static const auto powers = [] {
    std::array<double, 2 * reach + 1> table{};
    for (int k = -reach; k <= reach; ++k) table[k + reach] = std::pow(10.0, k);
    return table;
  }();
  return powers[std::clamp(exponent, -reach, reach) + reach];
}

}  // namespace

double Digits::half_unit(double value) const {
  if (!is_lossy() || !std::isfinite(value)) return 0;
  if (value == 0) return power_of_ten(last_place) / 2;
  // Reading "0.001" back may give slightly less, which must not count as the decade below.
  const double size = std::min(std::abs(value) * (1 + 0x1p-23), 1e308);
  int decade = static_cast<int>(std::floor(std::ilogb(size) * 0.30102999566398120));
  if (size >= power_of_ten(decade + 1)) ++decade;
  return power_of_ten(std::max(decade - significant + 1, last_place)) / 2;
}

double Digits::radius(double value, Scalar scalar) const {
  const double half = half_unit(value);
  if (half == 0 || value == 0) return half;
  const double spacing = std::ldexp(1.0, std::ilogb(value) - (scalar == Scalar::f32 ? 23 : 52));
  return 2 * half < spacing ? 0 : half + spacing / 2;
}

}  // namespace fpmatrix::linear
