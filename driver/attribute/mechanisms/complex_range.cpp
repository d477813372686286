#include "driver/attribute/mechanisms/calls.hpp"
#include "driver/attribute/mechanisms/detector.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence complex_range_evidence(const Pair& pair) {
  if (pair.gain(is_complex_call) >= 0 || Pair::count(pair.with, is_complex_call) > 0) return {};
  return "inline arithmetic in place of the call to " + Pair::names(pair.without, is_complex_call);
}

const Detector complex_range_detector("complex-range", complex_range_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
