#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/x87.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence excess_precision_evidence(const Pair& pair) {
  const Predicate unrounded = [](const Instruction& i) { return i.uses_unrounded; };
  const Predicate extended_call = [](const Instruction& i) { return i.callee.ends_with("xc3"); };
  if (!has_wider_x87(pair)) return {};
  if (pair.gain(extended_call) > 0)
    return pair.tally("call", extended_call, " to an 80-bit routine");
  if (Pair::count(pair.with, unrounded) == 0) return {};
  if (pair.gain(unrounded) == 0 && !pair.arithmetic_differs()) return {};
  return pair.tally("x87 instruction", unrounded, " using a value that no store has rounded");
}

const Detector excess_precision_detector("excess-precision", excess_precision_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
