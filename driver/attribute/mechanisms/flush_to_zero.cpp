#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence flush_to_zero_evidence(const Pair& pair) {
  constexpr unsigned flush_bits = 0x8040;
  const Predicate flushes = [](const Instruction& i) { return i.flushes; };
  if ((pair.with.control.mxcsr & flush_bits & ~pair.without.control.mxcsr) != 0) {
    if (Pair::count(pair.with, [](auto& i) { return i.view == code::View::aarch64; }) > 0)
      return "the FZ bit of FPCR is set, which flushes subnormals";
    return fmt::format("MXCSR is {:#06x}, which flushes subnormals, against {:#06x}",
                       pair.with.control.mxcsr, pair.without.control.mxcsr);
  }
  if (pair.gain(flushes) <= 0) return {};
  return pair.tally(".ftz instruction", flushes);
}

const Detector flush_to_zero_detector("flush-to-zero", flush_to_zero_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
