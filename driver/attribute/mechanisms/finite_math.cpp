#include "driver/attribute/mechanisms/detector.hpp"
#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {
namespace {

Evidence finite_math_evidence(const Pair& pair) {
  if (!pair.arithmetic_differs() && Pair::names(pair.with, does(Operation::compare)) ==
                                        Pair::names(pair.without, does(Operation::compare))) {
    const Predicate parity = [](const Instruction& i) {
      return contains(Strings{"jp", "jnp", "setp", "setnp", "cmovp", "cmovnp"}, i.mnemonic);
    };
    if (pair.gain(parity) >= 0) return {};
    return pair.tally("test", parity, " of a comparison's unordered flag");
  }
  if (pair.gain(does(Operation::compare)) != 0)
    return pair.tally("comparison", does(Operation::compare));
  if (pair.gain(is_arithmetic) < 0) return pair.tally("arithmetic instruction", is_arithmetic);
  return "comparisons or operations are rewritten in a form that is equal only for finite values";
}

const Detector finite_math_detector("finite-math", finite_math_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
