#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "host_ref/format.hpp"
#include "host_ref/linear/product.hpp"

/// Decides whether a result's errors come from rounding, from a lower precision, or from a bug.
///
///     const Reference reference(linear::gemv(matrix_view(a, n, n), vector_view(x, n)), jobs);
///     const Verdict verdict = judge(reference, vector_view(y, n), host_ref::f32);
///
/// An "output" is one real number of the result, indexed as linear::Product::outputs() says.
namespace fpmatrix::verdict {

/// An operation and its exact result, computed once. The operation's inputs must outlive it.
struct Reference {
  Reference(const linear::Product& operation, int threads);

  linear::Product product;
  int jobs;
  std::vector<linear::ExactOutput> exact;
};

enum class VerdictKind { rounding, lower_precision, not_rounding };
/// Returns "rounding", "lower-precision" or "not-rounding".
std::string_view name_of(VerdictKind kind);

/// A model that reproduces every output.
struct Hypothesis {
  std::string id;            ///< "transposed", "tf32-rounded", "fma", ...: see docs/compare.md.
  std::string description;   ///< What happened, in words.
  bool bit_for_bit = false;  ///< If false, it matches to within rounding and the digits printed.
  /// All outputs, unless a loop was replayed on a sample of a large result.
  std::size_t outputs_matched = 0;
};

/// One output beside its exact value. The bounds allow for digits lost in text.
struct OutputError {
  std::size_t output = 0;
  double value = 0;
  double exact = 0;
  double error = 0;  ///< Absolute. Infinite if only one of the two is a finite number.
  double worst_case_bound = 0;
  double probabilistic_bound = 0;
};

struct Verdict {
  VerdictKind kind = VerdictKind::rounding;
  int significand_bits = 0;  ///< Set only for lower_precision.
  /// Whether the bits were estimated from the size of the errors, because no model fits.
  bool bits_estimated = false;
  std::vector<Hypothesis> hypotheses;
  std::vector<std::string> notes;  ///< What else the reader should know, in sentences.

  std::size_t outputs = 0;
  std::size_t correctly_rounded = 0;
  std::size_t beyond_worst_case = 0;
  std::size_t beyond_probabilistic = 0;
  double normwise_error = 0;    ///< The largest error over the largest exact value.
  double median_condition = 0;  ///< The condition number is sum |terms| / |sum|.
  double max_condition = 0;
  OutputError worst;  ///< The output with the largest error relative to its bound.
  /// For plots: the worst output in each of at most 256 consecutive ranges.
  std::vector<OutputError> profile;
};

/// Judges a result that is claimed to have been computed in `precision`: f16, bf16, f32 or f64.
/// Throws Error if the result has the wrong shape. A vector may be a row or a column.
Verdict judge(const Reference& reference, const linear::MatrixView& result,
              const host_ref::Format& precision);

OutputError error_at(const Reference& reference, const linear::MatrixView& result,
                     const host_ref::Format& precision, std::size_t output);

/// Returns the outputs whose exact value is within the worst-case bound of `threshold`. Only for
/// these can rounding change the outcome of a test such as `<= threshold`.
std::vector<std::size_t> unsafe_decisions(const Reference& reference,
                                          const host_ref::Format& precision, double threshold);

/// How wrong the result would be with one fault, and no rounding error.
struct FaultEffect {
  std::string id;
  std::string description;
  double normwise_error = 0;
  double median_relative_error = 0;  ///< Taken over elements. Complex errors use the modulus.
  double max_relative_error = 0;
};

/// Returns the effect of every fault and input format that applies to this operation. Each takes
/// about as long to compute as the Reference did.
std::vector<FaultEffect> fault_effects(const Reference& reference);

}  // namespace fpmatrix::verdict
