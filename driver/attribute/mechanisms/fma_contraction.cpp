#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence fma_contraction_evidence(const Pair& pair) {
  const Predicate fused = does(Operation::fused);
  const Predicate fusable = [](const Instruction& i) { return i.may_fuse; };
  const Predicate any_fused = [](const Instruction& i) { return i.operation == Operation::fused; };
  if (Pair::count(pair.with, fused) > 0 && pair.gain(fused) != 0) {
    const Predicate late = [](const Instruction& i) { return i.late_fused; };
    return pair.tally("fused instruction", fused) +
           (pair.gain(late) > 0 ? "; ptxas fused what the PTX shows apart" : "");
  }
  if (pair.gain(any_fused) > 0)
    return pair.tally("fused instruction", any_fused, " in library code");
  // Permission to fuse in the PTX counts as evidence only if no SASS was read.
  if (!pair.with.sass_known && pair.gain(fusable) > 0 &&
      Pair::count(pair.with, does(Operation::multiply)) > 0 &&
      Pair::count(pair.with, does(Operation::add)) > 0) {
    return pair.tally("PTX operation", fusable, " that ptxas is free to fuse");
  }
  return {};
}

const Detector fma_contraction_detector("fma-contraction", fma_contraction_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
