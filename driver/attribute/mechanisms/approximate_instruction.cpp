#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence approximate_instruction_evidence(const Pair& pair) {
  const Predicate own = [](const Instruction& i) { return i.approximate && !i.internal; };
  const Predicate any = [](const Instruction& i) { return i.approximate; };
  const auto kinds = [&](const ExecutedCode& side) {
    return replace_all(Pair::names(side, any), ".ftz", "");
  };
  if (pair.gain(own) > 0) return pair.tally("approximate instruction", own);
  if (Pair::count(pair.with, any) == 0 || kinds(pair.with) == kinds(pair.without)) return {};
  return pair.tally("approximate instruction", any);
}

const Detector approximate_instruction_detector("approximate-instruction",
                                                approximate_instruction_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
