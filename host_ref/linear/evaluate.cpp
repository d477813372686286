// Computes the exact product tile by tile, so that any layout is read once and in order.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <type_traits>

#include "host_ref/linear/accumulator.hpp"
#include "host_ref/linear/product.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::linear {
namespace {

constexpr std::size_t tile_rows = 32;
constexpr std::size_t tile_columns = 16;
constexpr std::size_t panel_depth = 512;
// The padding puts lines in different cache sets.
constexpr std::size_t panel_pitch = panel_depth + 8;

struct Range {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Some rows of the left operand, or columns of the right, as contiguous runs of T.
template <class T>
class Panel {
 public:
  Panel(const Operand& operand, bool by_columns, Range lines, bool with_radii)
      : operand_(operand),
        view_(by_columns ? operand.view.transposed() : operand.view),
        by_columns_(by_columns),
        lines_(lines) {
    operand_.conjugated = false;  // Signs are left to the accumulator.
    const Scalar wanted = std::is_same_v<T, float> ? Scalar::f32 : Scalar::f64;
    in_place_ = view_.scalar == wanted && view_.column_stride == 1 && !operand.misreading &&
                !operand.narrowing;
    if (!in_place_) values_.resize(lines.count * view_.parts() * panel_pitch);
    if (with_radii) radii_.resize(lines.count * view_.parts() * panel_pitch);
  }

  void load(Range depth) {
    depth_ = depth;
    for (int part = 0; part < view_.parts(); ++part) {
      if (operand_.misreading) {
        gather_misread(part);
      } else if (!in_place_) {
        view_.scalar == Scalar::f32 ? gather<float>(part) : gather<double>(part);
      }
      for (std::size_t line = 0; line < lines_.count; ++line) {
        if (!radii_.empty() && view_.digits.is_lossy()) find_radii(line, part);
        if (operand_.narrowing) narrow(&values_[start(line, part)]);
      }
    }
  }

  [[nodiscard]] const T* values(std::size_t line, int part) const {
    if (!in_place_) return &values_[start(line, part)];
    return static_cast<const T*>(view_.data) +
           view_.offset(lines_.first + line, depth_.first, part);
  }
  [[nodiscard]] const double* radii(std::size_t line, int part) const {
    return &radii_[start(line, part)];
  }

 private:
  [[nodiscard]] std::size_t start(std::size_t line, int part) const {
    return (part * lines_.count + line) * panel_pitch;
  }

  template <class Stored>
  void gather(int part) {
    const Stored* from =
        static_cast<const Stored*>(view_.data) + view_.offset(lines_.first, depth_.first, part);
    T* to = &values_[start(0, part)];
    const auto lines = static_cast<std::ptrdiff_t>(lines_.count);
    const auto depth = static_cast<std::ptrdiff_t>(depth_.count);
    const std::ptrdiff_t across = view_.row_stride;
    const std::ptrdiff_t along = view_.column_stride;
    if (lines == 1 || std::abs(along) <= std::abs(across)) {
      for (std::ptrdiff_t line = 0; line < lines; ++line, from += across, to += panel_pitch) {
        for (std::ptrdiff_t k = 0; k < depth; ++k) to[k] = from[k * along];
      }
      return;
    }
    for (std::ptrdiff_t k = 0; k < depth; ++k, from += along) {
      // The hardware prefetcher does not follow strides that cross pages.
      for (std::ptrdiff_t line = 0; line < lines + 7; line += 8) {
        __builtin_prefetch(from + 8 * along + line * across);
      }
      for (std::ptrdiff_t line = 0; line < lines; ++line) {
        to[line * panel_pitch + k] = from[line * across];
      }
    }
  }

  void gather_misread(int part) {
    for (std::size_t k = 0; k < depth_.count; ++k) {
      for (std::size_t line = 0; line < lines_.count; ++line) {
        const std::size_t across = lines_.first + line;
        const std::size_t along = depth_.first + k;
        values_[start(line, part) + k] =
            by_columns_ ? operand_.at(along, across, part) : operand_.at(across, along, part);
      }
    }
  }

  void find_radii(std::size_t line, int part) {
    const T* value = values(line, part);
    double* radius = &radii_[start(line, part)];
    for (std::size_t k = 0; k < depth_.count; ++k) {
      radius[k] = view_.digits.radius(value[k], view_.scalar);
      if (!operand_.narrowing) continue;
      // Narrowing removes the uncertainty, unless a rounding boundary lies within the radius.
      const Narrowing& cut = *operand_.narrowing;
      const double step = cut(value[k] + radius[k]) - cut(value[k] - radius[k]);
      radius[k] = std::isfinite(step) ? step : 0;
    }
  }

  void narrow(T* value) const {
    for (std::size_t k = 0; k < depth_.count; ++k) value[k] = (*operand_.narrowing)(value[k]);
  }

  Operand operand_;
  MatrixView view_;
  bool by_columns_;
  bool in_place_ = false;
  Range lines_;
  Range depth_;
  std::vector<T> values_;
  std::vector<double> radii_;
};

/// The running sums of one output.
struct PartialOutput {
  Accumulator sum;
  double lost = 0;
  long double lost_squares = 0;

  template <class T>
  void add_lost(const T* x, const double* x_radii, const T* y, const double* y_radii,
                std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      const double term = std::abs(x[k]) * y_radii[k] + x_radii[k] * (std::abs(y[k]) + y_radii[k]);
      if (!std::isfinite(term)) continue;
      lost += term;
      lost_squares += static_cast<long double>(term) * term;
    }
  }

  ExactOutput finish() {
    ExactOutput exact{.value = static_cast<double>(sum.rounded(host_ref::f64)),
                      .magnitude = static_cast<double>(sum.magnitude()),
                      .norm = static_cast<double>(std::sqrt(sum.squares())),
                      .lost = lost,
                      .lost_norm = static_cast<double>(std::sqrt(lost_squares))};
    if (!std::isfinite(exact.value)) return exact;
    sum.add(-exact.value);
    exact.residual = static_cast<double>(sum.rounded(host_ref::f64));
    return exact;
  }
};

struct Tile {
  Range rows;
  Range columns;
};

template <class T>
std::vector<PartialOutput> accumulate_as(const Product& product, const Tile& tile, Range depth) {
  const bool lossy = product.left.view.digits.is_lossy() || product.right.view.digits.is_lossy();
  const bool plain_sum = product.is_sum() && !lossy;
  Panel<T> left(product.left, false, tile.rows, lossy);
  Panel<T> right(product.right, true, tile.columns, lossy);
  std::vector<PartialOutput> outputs(tile.rows.count * tile.columns.count * product.parts());
  const auto add_run = [&](std::size_t row, std::size_t column, int a, int b, std::size_t count) {
    PartialOutput& output =
        outputs[(row * tile.columns.count + column) * product.parts() + (a ^ b)];
    const bool negate =
        ((a & b) == 1) ^ (a == 1 && product.left.conjugated) ^ (b == 1 && product.right.conjugated);
    const T* x = left.values(row, a);
    if (plain_sum) return output.sum.add(x, count, negate);
    const T* y = right.values(column, b);
    output.sum.add_products(x, y, count, negate);
    if (lossy) output.add_lost(x, left.radii(row, a), y, right.radii(column, b), count);
  };
  for (std::size_t done = 0; done < depth.count; done += panel_depth) {
    const Range run{depth.first + done, std::min(panel_depth, depth.count - done)};
    left.load(run);
    if (!plain_sum) right.load(run);
    for (std::size_t row = 0; row < tile.rows.count; ++row) {
      for (std::size_t column = 0; column < tile.columns.count; ++column) {
        for (int a = 0; a < product.left.view.parts(); ++a) {
          for (int b = 0; b < product.right.view.parts(); ++b)
            add_run(row, column, a, b, run.count);
        }
      }
    }
    check_interrupt();
  }
  return outputs;
}

/// Sums the outputs of one tile. Long sums are split at the same places for any `jobs`, because
/// magnitudes and norms are inexact and would otherwise depend on it.
std::vector<PartialOutput> accumulate(const Product& product, const Tile& tile, int jobs) {
  const bool floats =
      product.left.view.scalar == Scalar::f32 && product.right.view.scalar == Scalar::f32;
  const std::size_t piece = std::max<std::size_t>(1 << 16, product.depth / 64 + 1);
  std::vector<std::vector<PartialOutput>> pieces(product.depth / piece + 1);
  parallel_for(pieces.size(), jobs, [&](std::size_t k) {
    const Range depth{k * piece, std::min(piece, product.depth - k * piece)};
    pieces[k] = floats ? accumulate_as<float>(product, tile, depth)
                       : accumulate_as<double>(product, tile, depth);
  });
  for (std::size_t k = 1; k < pieces.size(); ++k) {
    for (std::size_t output = 0; output < pieces[0].size(); ++output) {
      pieces[0][output].sum.add(pieces[k][output].sum);
      pieces[0][output].lost += pieces[k][output].lost;
      pieces[0][output].lost_squares += pieces[k][output].lost_squares;
    }
  }
  return std::move(pieces[0]);
}

}  // namespace

std::vector<ExactOutput> evaluate(const Product& product, int jobs) {
  std::vector<ExactOutput> exact(product.outputs());
  const std::size_t across = (product.columns() + tile_columns - 1) / tile_columns;
  const std::size_t tiles = across * ((product.rows() + tile_rows - 1) / tile_rows);
  const bool many_tiles = tiles >= static_cast<std::size_t>(jobs);
  parallel_for(tiles, many_tiles ? jobs : 1, [&](std::size_t index) {
    const std::size_t row = index / across * tile_rows;
    const std::size_t column = index % across * tile_columns;
    const Tile tile{{row, std::min(tile_rows, product.rows() - row)},
                    {column, std::min(tile_columns, product.columns() - column)}};
    std::vector<PartialOutput> outputs = accumulate(product, tile, many_tiles ? 1 : jobs);
    const std::size_t width = tile.columns.count * product.parts();
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      const std::size_t element = (row + k / width) * product.columns() + column;
      exact[element * product.parts() + k % width] = outputs[k].finish();
    }
  });
  return exact;
}

ExactOutput evaluate_one(const Product& product, std::size_t output, int jobs) {
  const Place place = product.place_of(output);
  return accumulate(product, {{place.row, 1}, {place.column, 1}}, jobs)[place.part].finish();
}

}  // namespace fpmatrix::linear
