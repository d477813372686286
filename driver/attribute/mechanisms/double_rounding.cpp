#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/x87.hpp"

namespace fpmatrix::attribute {
namespace {

/// Returns whether the x87 keeps at least 2p + 2 bits. One operation that is rounded first to that
/// many bits and then to p is still correctly rounded.
bool second_rounding_is_harmless(const Pair& pair) {
  return pair.significand_bits > 0 && x87_bits(pair.with) >= 2 * pair.significand_bits + 2;
}

Evidence double_rounding_evidence(const Pair& pair) {
  if (!has_wider_x87(pair) || second_rounding_is_harmless(pair) ||
      pair.gain(is_x87_arithmetic) <= 0 || detect("excess-precision", pair)) {
    return {};
  }
  return pair.tally("x87 operation", is_x87_arithmetic,
                    fmt::format(" rounded to {} bits and again when stored", x87_bits(pair.with)));
}

const Detector double_rounding_detector("double-rounding", double_rounding_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
