#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence reciprocal_evidence(const Pair& pair) {
  const Predicate divides = does(Operation::divide);
  if (Pair::count(pair.without, divides) == 0) return {};
  if (pair.gain(divides) < 0) return pair.tally("division", divides);
  // A reciprocal that is taken once, outside a loop, leaves the count of divisions as it was.
  if (pair.gain(does(Operation::multiply)) <= 0) return {};
  return pair.tally("multiplication", does(Operation::multiply), " beside a division");
}

const Detector reciprocal_detector("reciprocal", reciprocal_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
