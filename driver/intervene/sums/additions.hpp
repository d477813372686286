#pragma once

#include <array>
#include <map>

#include "driver/code/listing.hpp"
#include "support/text.hpp"

// Makes the additions of a sum exact, so that their order cannot matter. Each operand is rounded to
// a grid: the multiples of a power of two that is large enough for every partial sum. A partial sum
// is on the grid already, so only terms change, and equal terms change alike. docs/parallel.md says
// what that proves.
namespace fpmatrix::assembly {

/// It names a folder for kernels/runners/exact_sums.c. The file "plan" there holds 32-bit integers:
/// the number of sites, a seed, and for each site its grid's exponent or a Treatment. Each binary
/// of each process adds a file with the AdditionFacts of every site.
inline const std::string sums_variable = "FPMATRIX_SUMS";
/// Each addition on the host gets a local symbol, made of this prefix and its index.
inline const std::string addition_symbol = "fpm_addition_";

enum Treatment : std::int32_t {
  untouched = 10000,
  measured,     ///< Its facts are collected, and its result stays as it is.
  compensated,  ///< Its rounding errors are carried along, so that the sum is rounded once.
};

/// The largest hashes of a set of numbers. Sets that differ in many of them differ in this.
struct Sketch {
  std::array<std::uint64_t, 16> hashes{};

  void add(const Sketch& other) {
    for (std::size_t k = 0; k < hashes.size(); ++k)
      hashes[k] = std::max(hashes[k], other.hashes[k]);
  }
  bool operator==(const Sketch&) const = default;
};

/// A digest of some numbers, in any order. It changes if a single one is lost or repeated.
struct Terms {
  std::uint64_t count = 0;
  std::uint64_t sum_of_hashes = 0;

  void add(const Terms& other) {
    count += other.count;
    sum_of_hashes += other.sum_of_hashes;
  }
  /// Ranks may each compute the same sum, so repeating all the numbers makes no difference.
  bool operator==(const Terms& other) const {
    return (count == 0) == (other.count == 0) &&
           sum_of_hashes * other.count == other.sum_of_hashes * count;
  }
};

struct AdditionFacts {
  std::uint64_t executions;
  std::uint64_t chained;  ///< The executions in which an operand was zero or a recent sum.
  double largest;         ///< The largest magnitude of a finite result.
  Terms terms;            ///< Of the operands that were off the grid.
  Sketch results;
};

struct Addition {
  std::vector<code::SourceLine> lines;  ///< The innermost first. On the host there is only that.
  std::string function;
  int bits = 0;
  int ptx_line = 0;
  std::string text;  ///< In PTX, the instruction.
};

/// Makes each addition, subtraction and FMA call the runtime, and appends it to `additions`.
std::string with_observed_additions(std::string_view assembly, std::vector<Addition>& additions);

/// Returns the additions whose operand may be a partial sum, and all that are atomic.
/// `is_library` tells the lines of system headers, of which every addition counts.
std::vector<Addition> ptx_accumulations(
    std::string_view ptx, const std::function<bool(const code::SourceLine&)>& is_library);

struct GridAddition {
  const Addition* addition;
  int exponent;
};
std::string ptx_with_grids(std::string_view ptx, const std::vector<GridAddition>& additions,
                           std::uint32_t seed);

}  // namespace fpmatrix::assembly
