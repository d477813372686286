#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence signed_zero_evidence(const Pair& pair) {
  if (!pair.arithmetic_differs()) return {};
  if (pair.gain(does(Operation::add)) < 0) return pair.tally("addition", does(Operation::add));
  if (pair.gain(does(Operation::sign)) < 0)
    return pair.tally("change of sign", does(Operation::sign));
  return "operations are rewritten in a form that is equal but for the sign of zero";
}

const Detector signed_zero_detector("signed-zero", signed_zero_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
