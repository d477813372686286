#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence summation_order_evidence(const Pair& pair) {
  const Predicate exchanges = [](const Instruction& i) {
    return i.operation == Operation::exchange;
  };
  if (pair.gain(exchanges) == 0 &&
      (Pair::count(pair.with, exchanges) == 0 || !pair.arithmetic_differs())) {
    return {};
  }
  return pair.tally("exchange", exchanges, " between threads");
}

const Detector summation_order_detector("summation-order", summation_order_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
