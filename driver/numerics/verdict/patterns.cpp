#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <mutex>

#include "driver/numerics/verdict/difference.hpp"
#include "driver/numerics/verdict/grid.hpp"
#include "driver/numerics/verdict/result_under_test.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

using linear::MatrixView;
using linear::Order;

/// The bounding box of a set of numbers, and the sides of the diagonal on which they lie.
struct Region {
  std::size_t top = SIZE_MAX;
  std::size_t bottom = 0;
  std::size_t left = SIZE_MAX;
  std::size_t right = 0;
  bool above = false;
  bool below = false;
  std::size_t count = 0;

  [[nodiscard]] std::size_t area() const {
    return count == 0 ? 0 : (bottom - top + 1) * (right - left + 1);
  }

  void add(const Region& other) {
    *this = {std::min(top, other.top),   std::max(bottom, other.bottom),
             std::min(left, other.left), std::max(right, other.right),
             above || other.above,       below || other.below,
             count + other.count};
  }
};

std::string span_words(std::string_view noun, std::size_t first, std::size_t last) {
  return first == last ? fmt::format("{} {}", noun, first)
                       : fmt::format("{}s {} to {}", noun, first, last);
}

class PatternFinder {
 public:
  PatternFinder(const MatrixView& a, const MatrixView& b, const ArrayDifference& difference,
                int jobs)
      : a_(a), b_(b), difference_(difference), grid_(b), jobs_(jobs) {}

  std::vector<Pattern> found;

  void try_layouts() {
    if (a_.columns > 1 && a_.rows == a_.columns) {
      try_reading({a_.transposed()}, "transposed", "B is A transposed");
      if (a_.is_complex()) {
        try_reading({a_.transposed(), true}, "conjugate-transposed",
                    "B is A's conjugate transpose");
      }
    } else if (a_.columns > 1) {
      try_misreading({{}, {Order::column_major}}, "transposed",
                     "B is A stored row-major and read column-major");
      try_misreading({{Order::column_major}, {}}, "transposed",
                     "B is A stored column-major and read row-major");
    } else if (const auto side = static_cast<std::size_t>(std::sqrt(a_.rows));
               side > 1 && side * side == a_.rows) {
      test("transposed", fmt::format("taken as {0}×{0} matrices, B is A transposed", side),
           [&](std::size_t k, std::size_t, int part) {
             return a_.at(k % side * side + k / side, 0, part);
           });
    }
    if (!a_.is_complex()) return;
    try_reading({a_, true}, "conjugated", "B is A's complex conjugate");
    for (const Order order : {Order::row_major, Order::column_major}) {
      try_misreading({{order, true}, {order}}, "split-complex",
                     "B is A stored split and read interleaved");
      try_misreading({{order}, {order, true}}, "split-complex",
                     "B is A stored interleaved and read split");
    }
  }

  void try_moves() {
    const std::size_t size = a_.size();
    if (size < 4) return;
    const auto moved = [&](auto source) {
      return [this, source](std::size_t row, std::size_t column, int part) {
        const std::size_t k = source(row * a_.columns + column);
        return k < a_.size() ? a_.at(k / a_.columns, k % a_.columns, part)
                             : b_.at(row, column, part);
      };
    };
    test("reversed", "B is A in reverse order", moved([=](std::size_t k) { return size - 1 - k; }));
    // The element that a shift brings in is not checked, so it must not be the only difference.
    if (2 * difference_.differing <= difference_.numbers) return;
    test("shifted", "B is A moved one element later", moved([](std::size_t k) { return k - 1; }));
    test("shifted", "B is A moved one element earlier", moved([](std::size_t k) { return k + 1; }));
  }

  void try_arithmetic() {
    if (difference_.numbers < 3) return;
    long double along = 0;
    long double length = 0;
    long double offset = 0;
    long double count = 0;
    for (const std::size_t k : spread_outputs(a_.size(), 4096)) {
      // Each of these scattered numbers may bring a large page of both files into memory.
      arrays::limit_resident_pages();
      const long double x = a_.at(k / a_.columns, k % a_.columns);
      const long double y = b_.at(k / a_.columns, k % a_.columns);
      if (!std::isfinite(x + y)) continue;
      along += x * y;
      length += x * x;
      offset += y - x;
      ++count;
    }
    const auto factor = static_cast<double>(along / length);
    const auto shift = static_cast<double>(offset / count);
    if (!std::isfinite(factor)) return;
    test("scaled", factor == 0 ? "B is all zeros" : fmt::format("B is {:.9g} times A", factor),
         [&](std::size_t row, std::size_t column, int part) {
           return factor * a_.at(row, column, part);
         });
    test("offset", fmt::format("B is A plus {:.6g}", shift),
         [&](std::size_t row, std::size_t column, int part) {
           return a_.at(row, column, part) + (part == 0 ? shift : 0);
         });
  }

  void try_roundings() {
    using Mode = linear::Narrowing::Mode;
    for (const host_ref::Format& format : {host_ref::bf16, host_ref::f16, host_ref::f32}) {
      for (const Mode mode : {Mode::nearest_even, Mode::toward_zero}) {
        const linear::Narrowing narrow{format.significand_bits, format.exponent_bits, mode};
        const auto words = [&](char short_side, char long_side) {
          return fmt::format("{} is {} {} to {}", short_side, long_side,
                             mode == Mode::toward_zero ? "truncated" : "rounded", format.name);
        };
        const auto narrows = [&](const MatrixView& from, const MatrixView& to) {
          return holds([&](std::size_t row, std::size_t column, int part) {
            return is_same(narrow(from.at(row, column, part)), to, to.at(row, column, part));
          });
        };
        if (narrows(a_, b_)) return found.push_back({"narrowed", words('B', 'A')});
        if (narrows(b_, a_)) return found.push_back({"narrowed", words('A', 'B')});
      }
    }
  }

  /// Detects a permutation by comparing sums of well-mixed hashes, which do not depend on order.
  void try_permutation() {
    if (difference_.pattern_balance != 0) return;
    std::atomic<std::uint64_t> balance = 0;
    const auto mix = [](double value) {
      auto bits = std::bit_cast<std::uint64_t>(value);
      for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
      return bits ^ bits >> 32;
    };
    parallel_for(grid_.cells(), jobs_, [&](std::size_t cell) {
      std::uint64_t sum = 0;
      grid_.scan(cell, [&](std::size_t row, std::size_t column, int part) {
        sum += mix(a_.at(row, column, part)) - mix(b_.at(row, column, part));
      });
      balance += sum;
    });
    if (balance == 0) found.push_back({"permuted", "B holds A's numbers in another order"});
  }

  /// Looks for a region that holds all the differences far above rounding or, if there are none of
  /// those, all the differences.
  void try_region(const host_ref::Format& precision) {
    const double noise = std::ldexp(difference_.largest_value, -precision.significand_bits / 2);
    const bool large = difference_.max_absolute > 16 * noise || difference_.classes.nan > 0;
    if (!large && 2 * difference_.differing > difference_.numbers) return;
    const Region region = region_beyond(large ? noise : 0, precision.significand_bits);
    if (region.count == 0 || (!large && region.count < 8)) return;
    std::string where;
    if (2 * region.area() <= a_.size()) {
      where = span_words(a_.columns == 1 ? "element" : "row", region.top, region.bottom);
      if (a_.columns > 1) where += ", " + span_words("column", region.left, region.right);
    } else if (a_.rows == a_.columns && region.count >= 6 && !(region.above && region.below)) {
      where = region.above   ? "the upper triangle"
              : region.below ? "the lower triangle"
                             : "the diagonal";
    }
    if (where.empty()) return;
    const bool all = region.count == difference_.differing;
    found.push_back(
        {"confined", fmt::format("the {}differences are all in {}", all ? "" : "large ", where)});
  }

 private:
  /// Returns whether `y`, from `view`, equals `x` or could have been printed from it.
  static bool is_same(double x, const MatrixView& view, double y) {
    return x == y || (std::isnan(x) && std::isnan(y)) ||
           std::abs(x - y) <= view.digits.radius(y, view.scalar);
  }

  /// Returns whether `check` holds for every number. It stops at a failure, so only a true pattern
  /// costs a full pass.
  template <class Check>
  [[nodiscard]] bool holds(const Check& check) const {
    // A pattern that fits the equal numbers most likely fails at the worst.
    std::atomic<bool> all =
        check(difference_.worst.row, difference_.worst.column, difference_.worst.part);
    parallel_for(grid_.cells(), jobs_, [&](std::size_t cell) {
      bool fine = all;
      if (!fine) return;
      grid_.scan(cell, [&](std::size_t row, std::size_t column, int part) {
        fine = fine && check(row, column, part);
      });
      if (!fine) all = false;
    });
    return all;
  }

  /// Records the pattern if its prediction's error is small beside both the arrays' difference and
  /// their values.
  template <class Predict>
  void test(const char* id, const std::string& description, const Predict& predict) {
    const double tolerance =
        std::min(difference_.max_absolute / 64, difference_.largest_value / 128);
    std::atomic<bool> exactly = true;
    const bool fits = holds([&](std::size_t row, std::size_t column, int part) {
      const double x = predict(row, column, part);
      const double y = b_.at(row, column, part);
      if (x != y && !std::isnan(y) && exactly.load(std::memory_order_relaxed)) exactly = false;
      return std::abs(x - y) <= tolerance || is_same(x, b_, y);
    });
    const auto is_known = [&](const Pattern& known) { return known.id == id; };
    if (!fits || std::any_of(found.begin(), found.end(), is_known)) return;
    found.push_back({id, description + (exactly ? "" : ", but for small differences")});
  }

  void try_reading(const linear::Operand& reading, const char* id, const char* description) {
    test(id, description, [&](std::size_t row, std::size_t column, int part) {
      return reading.at(row, column, part);
    });
  }

  void try_misreading(linear::Misreading how, const char* id, const char* description) {
    how.rows = a_.rows;
    how.columns = a_.columns;
    try_reading({a_, false, how}, id, description);
  }

  /// Returns the region of the larger differences. It stops early, with a part of that region, once
  /// that part is too wide to be a pattern.
  [[nodiscard]] Region region_beyond(double threshold, int bits) const {
    Region whole;
    std::mutex mutex;
    std::atomic<bool> is_too_wide = false;
    parallel_for(grid_.cells(), jobs_, [&](std::size_t turn) {
      // The last cell comes first, so that differences all over the matrix are soon seen to be.
      const std::size_t cell = (turn + grid_.cells() - 1) % grid_.cells();
      if (is_too_wide || difference_.map[cell] == bits) return;
      Region region;
      grid_.scan(cell, [&](std::size_t row, std::size_t column, int part) {
        const double x = a_.at(row, column, part);
        const double y = b_.at(row, column, part);
        if (x == y || std::abs(x - y) <= threshold || (std::isnan(x) && std::isnan(y))) return;
        if (std::abs(x - y) / std::max(std::abs(x), std::abs(y)) <= difference_.tolerance) return;
        if ((a_.digits.is_lossy() || b_.digits.is_lossy()) && prints_agree(a_, x, b_, y)) return;
        region.add({row, row, column, column, row<column, row> column, 1});
      });
      const std::lock_guard lock(mutex);
      whole.add(region);
      is_too_wide =
          2 * whole.area() > a_.size() && (a_.rows != a_.columns || (whole.above && whole.below));
    });
    return whole;
  }

  MatrixView a_;
  MatrixView b_;
  const ArrayDifference& difference_;
  Grid grid_;
  int jobs_;
};

}  // namespace

std::vector<Pattern> find_patterns(const MatrixView& a, const MatrixView& b,
                                   const ArrayDifference& difference,
                                   const host_ref::Format& precision, int jobs) {
  if (difference.differing == static_cast<std::size_t>(difference.classes.signed_zero)) return {};
  PatternFinder finder(a, b, difference, jobs);
  finder.try_layouts();
  if (finder.found.empty()) finder.try_moves();
  if (finder.found.empty()) finder.try_roundings();
  if (finder.found.empty()) finder.try_arithmetic();
  if (finder.found.empty()) finder.try_permutation();
  if (finder.found.empty()) finder.try_region(precision);
  return finder.found;
}

}  // namespace fpmatrix::verdict
