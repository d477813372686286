#include "driver/numerics/verdict/difference.hpp"

#include <cmath>

#include "driver/numerics/verdict/difference_tally.hpp"
#include "driver/numerics/verdict/grid.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::verdict {
namespace {

/// The tallies of a grid's cells, row by row. Their positions count real numbers along the rows.
using Tallies = std::vector<DifferenceTally>;

/// Returns whether the numbers lie in memory row by row, with no gaps.
bool is_dense_by_rows(const linear::MatrixView& view) {
  const std::ptrdiff_t parts = view.parts();
  return view.imaginary_offset == parts - 1 && (view.columns == 1 || view.column_stride == parts) &&
         (view.rows == 1 || view.row_stride == parts * static_cast<std::ptrdiff_t>(view.columns));
}

template <class Visit>
void with_typed_data(const linear::MatrixView& view, const Visit& visit) {
  view.scalar == linear::Scalar::f32 ? visit(static_cast<const float*>(view.data))
                                     : visit(static_cast<const double*>(view.data));
}

/// Tallies two matrices that are dense by rows, reading them in the order of memory.
void tally_dense(const linear::MatrixView& a, const linear::MatrixView& b, int jobs,
                 Tallies& tallies) {
  const Grid grid(a);
  const std::size_t parts = a.parts();
  parallel_for(grid.rows, jobs, [&](std::size_t band) {
    arrays::PageLimiter pages;
    const auto add = [&](std::size_t cell, std::size_t first, std::size_t end) {
      constexpr std::size_t longest_run = 1 << 16;
      for (std::size_t at = first * parts; at < end * parts; at += longest_run) {
        const std::size_t count = std::min(longest_run, end * parts - at);
        with_typed_data(a, [&](const auto* x) {
          with_typed_data(b, [&](const auto* y) {
            tallies[band * grid.columns + cell].add_run(x + at, y + at, count, at);
          });
        });
        pages.add(count * sizeof(double));
      }
    };
    if (a.columns == 1) return add(0, grid.top(band), grid.top(band + 1));
    for (std::size_t row = grid.top(band); row < grid.top(band + 1); ++row) {
      for (std::size_t cell = 0; cell < grid.columns; ++cell)
        add(cell, row * a.columns + grid.left(cell), row * a.columns + grid.left(cell + 1));
    }
  });
}

/// Tallies two matrices that are dense by columns, as their transposes.
void tally_transposes(const linear::MatrixView& a, const linear::MatrixView& b, int jobs,
                      Tallies& tallies) {
  Tallies transposed = tallies;
  tally_dense(a.transposed(), b.transposed(), jobs, transposed);
  const Grid grid(a);
  for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
    tallies[cell] = transposed[cell % grid.columns * grid.rows + cell / grid.columns];
    std::size_t& position = tallies[cell].worst_position;
    const std::size_t element = position / a.parts();
    position = (element % a.rows * a.columns + element / a.rows) * a.parts() + position % a.parts();
  }
}

void tally_singly(const linear::MatrixView& a, const linear::MatrixView& b, bool lossy, int jobs,
                  Tallies& tallies) {
  const Grid grid(a);
  parallel_for(grid.cells(), jobs, [&](std::size_t cell) {
    grid.scan(cell, [&](std::size_t row, std::size_t column, int part) {
      const double x = a.at(row, column, part);
      const double y = b.at(row, column, part);
      const bool is_same = x == y && std::signbit(x) == std::signbit(y);
      if (lossy && !is_same && !(std::isnan(x) && std::isnan(y)) && prints_agree(a, x, b, y)) {
        tallies[cell].add_same_digits(x, y);
      } else {
        tallies[cell].add(x, y, (row * a.columns + column) * a.parts() + part);
      }
    });
  });
}

void merge(const ArrayDifference& part, ArrayDifference& whole) {
  whole.differing += part.differing;
  whole.same_digits += part.same_digits;
  whole.tolerated += part.tolerated;
  whole.nan_pairs += part.nan_pairs;
  whole.pattern_balance += part.pattern_balance;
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
                                   const host_ref::Format& precision, int jobs, double tolerance) {
  const Grid grid(a);
  const bool lossy = a.digits.is_lossy() || b.digits.is_lossy();
  const bool are_alike = !lossy && a.parts() == b.parts();
  Tallies tallies(grid.cells(), DifferenceTally(precision, {tolerance}));
  if (are_alike && is_dense_by_rows(a) && is_dense_by_rows(b)) {
    tally_dense(a, b, jobs, tallies);
  } else if (are_alike && is_dense_by_rows(a.transposed()) && is_dense_by_rows(b.transposed())) {
    tally_transposes(a, b, jobs, tallies);
  } else {
    tally_singly(a, b, lossy, jobs, tallies);
  }
  ArrayDifference whole{
      .numbers = a.size() * a.parts(), .tolerance = tolerance, .map_columns = grid.columns};
  double worst_rank = 0;
  for (const DifferenceTally& tally : tallies) {
    merge(tally.found, whole);
    if (tally.worst_rank <= worst_rank) continue;
    worst_rank = tally.worst_rank;
    const std::size_t element = tally.worst_position / a.parts();
    whole.worst = {element / a.columns, element % a.columns,
                   static_cast<int>(tally.worst_position % a.parts())};
  }
  return whole;
}

}  // namespace fpmatrix::verdict
