#include <array>
#include <cmath>

#include "driver/numerics/verdict/candidates.hpp"
#include "support/error.hpp"

namespace fpmatrix::verdict {
namespace {

using Mode = linear::Narrowing::Mode;

struct NarrowFormat {
  const char* id;
  const char* name;
  int significand_bits;
  int exponent_bits;
};

constexpr std::array<NarrowFormat, 4> input_formats = {{{"f32", "single precision", 24, 8},
                                                        {"tf32", "TF32", 11, 8},
                                                        {"fp16", "FP16", 11, 5},
                                                        {"bf16", "BF16", 8, 8}}};

/// Returns whether narrowing changes any input by more than printing it as text could have. Inputs
/// that the format already holds are no evidence for it.
bool is_changed(const linear::Operand& operand) {
  if (!operand.narrowing) return false;
  const bool by_rows = operand.view.column_stride <= operand.view.row_stride;
  const linear::MatrixView view = by_rows ? operand.view : operand.view.transposed();
  for (std::size_t row = 0; row < view.rows; ++row) {
    for (std::size_t k = 0; k < view.columns * view.parts(); ++k) {
      const double value = view.at(row, k / view.parts(), static_cast<int>(k % view.parts()));
      const double change = std::abs((*operand.narrowing)(value)-value);
      if (change > view.digits.radius(value, view.scalar)) return true;
    }
  }
  return false;
}

enum class Which { both, first, second };

void add_narrowed(const FaultCandidate& base, const NarrowFormat& format, Which which,
                  FaultCandidates& found) {
  const char* inputs = which == Which::both    ? "the inputs were"
                       : which == Which::first ? "the first operand alone was"
                                               : "the second operand alone was";
  for (const Mode mode : {Mode::nearest_even, Mode::nearest_away, Mode::toward_zero}) {
    // NVIDIA's conversion to TF32 sends ties away from zero; its libraries do both.
    if (mode == Mode::nearest_away && std::string_view(format.id) != "tf32") continue;
    FaultCandidate candidate = base;
    linear::Product& product = candidate.product;
    const linear::Narrowing narrowing{format.significand_bits, format.exponent_bits, mode};
    if (which != Which::second) product.left.narrowing = narrowing;
    if (which != Which::first && !product.is_sum()) product.right.narrowing = narrowing;
    if (!is_changed(product.left) && !is_changed(product.right)) return;
    const char* verb = mode == Mode::toward_zero ? "truncated" : "rounded";
    candidate.names.push_back(
        {fmt::format("{}-{}", format.id, verb),
         fmt::format("{} {} to {} ({} bits)", inputs, verb, format.name, format.significand_bits)});
    candidate.significand_bits = format.significand_bits;
    found.push_back(candidate);
  }
}

}  // namespace

FaultCandidates narrowed_inputs(const FaultCandidate& base, const host_ref::Format& precision) {
  FaultCandidates found;
  for (const NarrowFormat& format : input_formats) {
    if (format.significand_bits < precision.significand_bits) {
      add_narrowed(base, format, Which::both, found);
    }
  }
  return found;
}

FaultCandidates unusual_narrowed_inputs(const linear::Product& product,
                                        const host_ref::Format& precision) {
  const FaultCandidate base{.product = product, .is_fault = false};
  FaultCandidates found;
  for (const NarrowFormat& format : input_formats) {
    if (format.significand_bits >= precision.significand_bits || product.is_sum()) continue;
    add_narrowed(base, format, Which::first, found);
    add_narrowed(base, format, Which::second, found);
  }
  for (int bits = 3; bits < precision.significand_bits - 1; ++bits) {
    add_narrowed(base, {"inputs", "a short significand", bits, precision.exponent_bits},
                 Which::both, found);
  }
  return found;
}

}  // namespace fpmatrix::verdict
