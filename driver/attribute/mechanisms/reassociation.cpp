#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Strings operations(const ExecutedCode& side) {
  Strings mnemonics;
  for (const Instruction& i : side.instructions) {
    // On the x87 stack, the order of the loads is the order of the operands.
    if (i.x87 && i.data.empty()) {
      mnemonics.push_back(i.text);
    } else if (is_arithmetic(i)) {
      mnemonics.push_back(i.mnemonic);
    }
  }
  return mnemonics;
}

Evidence reassociation_evidence(const Pair& pair) {
  const Predicate sums = [](const Instruction& i) {
    return (i.operation == Operation::add || i.operation == Operation::fused) && !i.internal;
  };
  const Predicate packed = [&](const Instruction& i) { return sums(i) && i.lanes > 1; };
  // The signature does not follow values through memory; the order of operations shows those.
  if (operations(pair.with) == operations(pair.without) && !pair.arithmetic_differs()) return {};
  const auto lanes = [&](const ExecutedCode& side) {
    int most = 0;
    for (const Instruction& i : side.instructions) most = std::max(most, packed(i) ? i.lanes : 0);
    return most;
  };
  if (lanes(pair.without) > 0 && lanes(pair.with) > lanes(pair.without)) {
    return fmt::format("additions in {} lanes, against {}", lanes(pair.with), lanes(pair.without));
  }
  if (pair.gain(packed) > 0) return pair.tally("packed addition", packed);
  if (pair.gain(sums) != 0) return pair.tally("addition", sums);
  if (Pair::count(pair.without, is_arithmetic) == 0) return {};
  if (pair.gain(is_arithmetic) != 0) return pair.tally("arithmetic instruction", is_arithmetic);
  return "the same operations take their operands in a different order";
}

const Detector reassociation_detector("reassociation", reassociation_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
