#include "driver/numerics/verdict/difference.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "driver/numerics/verdict/grid.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::verdict {
namespace {

/// Returns 2^floor(log2(size)) for a normal number, and 0 for a subnormal.
double binade_of(double size) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & 0x7ffULL << 52);
}

/// Accumulates the ArrayDifference of one grid cell.
class CellDifference {
 public:
  explicit CellDifference(const host_ref::Format& precision)
      : bits_(precision.significand_bits),
        smallest_normal_(std::ldexp(1.0, precision.min_exponent())),
        ulps_per_binade_(std::ldexp(1.0, bits_ - 1)) {}

  ArrayDifference found;
  double worst_rank = 0;

  void add_equal(double value) {
    ++found.bits_histogram[bits_];
    if (std::isfinite(value)) found.largest_value = std::max(found.largest_value, std::abs(value));
  }

  void add_unequal(double x, double y, const linear::Place& place) {
    ++found.differing;
    const double size = std::max(std::abs(x), std::abs(y));
    double rank = HUGE_VAL;
    if (!std::isfinite(x) || !std::isfinite(y)) {
      ++(std::isnan(x) || std::isnan(y) ? found.classes.nan : found.classes.infinity);
      ++found.bits_histogram[0];
    } else if (size == 0) {
      ++found.classes.signed_zero;
      ++found.bits_histogram[bits_ - 1];
      rank = DBL_MIN;
    } else {
      found.second_larger += std::abs(y) > std::abs(x);
      rank = add_distance(std::min(std::abs(x - y), DBL_MAX), size);
    }
    if (rank > worst_rank) std::tie(worst_rank, found.worst) = std::pair(rank, place);
  }

 private:
  /// Records the distance between two finite numbers, and returns it in ULPs.
  double add_distance(double distance, double size) {
    const double ulps = distance / std::max(binade_of(size), smallest_normal_) * ulps_per_binade_;
    const double relative = distance / size;
    found.max_ulp = std::max(found.max_ulp, ulps);
    found.total_ulp += ulps;
    found.max_absolute = std::max(found.max_absolute, distance);
    found.max_relative = std::max(found.max_relative, relative);
    found.largest_value = std::max(found.largest_value, size);
    std::size_t bin = 0;
    for (const double edge : host_ref::ulp_bin_edges) bin += ulps > edge;
    ++found.ulp_histogram[bin];
    const int agreeing =
        1022 - static_cast<int>((std::bit_cast<std::uint64_t>(relative) - 1) >> 52);
    ++found.bits_histogram[std::clamp(agreeing, 0, bits_ - 1)];
    return ulps;
  }

  int bits_;
  double smallest_normal_;
  double ulps_per_binade_;
};

void merge(const ArrayDifference& part, ArrayDifference& whole) {
  whole.differing += part.differing;
  whole.same_digits += part.same_digits;
  whole.second_larger += part.second_larger;
  whole.classes.nan += part.classes.nan;
  whole.classes.infinity += part.classes.infinity;
  whole.classes.signed_zero += part.classes.signed_zero;
  whole.max_ulp = std::max(whole.max_ulp, part.max_ulp);
  whole.total_ulp += part.total_ulp;
  whole.max_absolute = std::max(whole.max_absolute, part.max_absolute);
  whole.max_relative = std::max(whole.max_relative, part.max_relative);
  whole.largest_value = std::max(whole.largest_value, part.largest_value);
  for (std::size_t k = 0; k < part.ulp_histogram.size(); ++k)
    whole.ulp_histogram[k] += part.ulp_histogram[k];
  for (std::size_t k = 0; k < part.bits_histogram.size(); ++k)
    whole.bits_histogram[k] += part.bits_histogram[k];
  whole.map.push_back(part.min_bits());
}

}  // namespace

double ArrayDifference::mean_ulp() const {
  const std::size_t measured = numbers - classes.nan - classes.infinity;
  return measured == 0 ? 0 : total_ulp / static_cast<double>(measured);
}

int ArrayDifference::min_bits() const {
  int bits = 0;
  while (bits < 53 && bits_histogram[bits] == 0) ++bits;
  return bits;
}

int ArrayDifference::median_bits() const {
  int bits = 0;
  for (std::size_t seen = bits_histogram[0]; 2 * seen < numbers;) seen += bits_histogram[++bits];
  return bits;
}

bool prints_agree(const linear::MatrixView& a, double x, const linear::MatrixView& b, double y) {
  const double x_radius = a.digits.radius(x, a.scalar);
  const double y_radius = b.digits.radius(y, b.scalar);
  if (x_radius + y_radius == 0) return false;
  // At equal precision, the intervals of adjacent printed values touch, but no number prints as
  // both.
  const bool same_length = a.digits.half_unit(x) == b.digits.half_unit(y);
  return same_length ? std::abs(x - y) < a.digits.half_unit(x)
                     : std::abs(x - y) <= x_radius + y_radius;
}

ArrayDifference measure_difference(const linear::MatrixView& a, const linear::MatrixView& b,
                                   const host_ref::Format& precision, int jobs) {
  const Grid grid(a);
  const bool lossy = a.digits.is_lossy() || b.digits.is_lossy();
  std::vector<CellDifference> tallies(grid.cells(), CellDifference(precision));
  parallel_for(grid.cells(), jobs, [&](std::size_t cell) {
    CellDifference tally(precision);
    grid.scan(cell, [&](std::size_t row, std::size_t column, int part) {
      const double x = a.at(row, column, part);
      const double y = b.at(row, column, part);
      if (std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y) ||
          (std::isnan(x) && std::isnan(y))) {
        tally.add_equal(x);
      } else if (lossy && prints_agree(a, x, b, y)) {
        ++tally.found.same_digits;
        tally.add_equal(x);
      } else {
        tally.add_unequal(x, y, {row, column, part});
      }
    });
    tallies[cell] = tally;
  });
  ArrayDifference whole{.numbers = a.size() * a.parts(), .map_columns = grid.columns};
  double worst_rank = 0;
  for (const CellDifference& tally : tallies) {
    merge(tally.found, whole);
    if (tally.worst_rank <= worst_rank) continue;
    worst_rank = tally.worst_rank;
    whole.worst = tally.found.worst;
  }
  return whole;
}

}  // namespace fpmatrix::verdict
