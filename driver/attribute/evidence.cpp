#include "driver/attribute/evidence.hpp"

#include <set>

#include "driver/attribute/width_evidence.hpp"

namespace fpmatrix::attribute {
namespace {

bool is_complex_call(const Instruction& i) {
  return i.operation == Operation::math_call && i.callee.ends_with("c3");
}

Evidence contraction(const Pair& pair) {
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
  // Only where no SASS was read does the PTX's permission have to stand for the deed.
  if (!pair.with.sass_known && pair.gain(fusable) > 0 &&
      Pair::count(pair.with, does(Operation::multiply)) > 0 &&
      Pair::count(pair.with, does(Operation::add)) > 0) {
    return pair.tally("PTX operation", fusable, " that ptxas is free to fuse");
  }
  return {};
}

Strings operations(const Side& side) {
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

Evidence reassociation(const Pair& pair) {
  const Predicate sums = [](const Instruction& i) {
    return (i.operation == Operation::add || i.operation == Operation::fused) && !i.internal;
  };
  const Predicate packed = [&](const Instruction& i) { return sums(i) && i.lanes > 1; };
  // The signature does not follow values through memory; the order of operations shows those.
  if (operations(pair.with) == operations(pair.without) && !pair.arithmetic_differs()) return {};
  const auto lanes = [&](const Side& side) {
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

Evidence reciprocal(const Pair& pair) {
  const Predicate divides = does(Operation::divide);
  if (Pair::count(pair.without, divides) == 0) return {};
  if (pair.gain(divides) < 0) return pair.tally("division", divides);
  // A reciprocal that is taken once, outside a loop, leaves the count of divisions as it was.
  if (pair.gain(does(Operation::multiply)) <= 0) return {};
  return pair.tally("multiplication", does(Operation::multiply), " beside a division");
}

Evidence approximation(const Pair& pair) {
  const Predicate own = [](const Instruction& i) { return i.approximate && !i.internal; };
  const Predicate any = [](const Instruction& i) { return i.approximate; };
  const auto kinds = [&](const Side& side) {
    return replace_all(Pair::names(side, any), ".ftz", "");
  };
  if (pair.gain(own) > 0) return pair.tally("approximate instruction", own);
  if (Pair::count(pair.with, any) == 0 || kinds(pair.with) == kinds(pair.without)) return {};
  return pair.tally("approximate instruction", any);
}

Evidence finite_math(const Pair& pair) {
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

Evidence signed_zero(const Pair& pair) {
  if (!pair.arithmetic_differs()) return {};
  if (pair.gain(does(Operation::add)) < 0) return pair.tally("addition", does(Operation::add));
  if (pair.gain(does(Operation::sign)) < 0)
    return pair.tally("change of sign", does(Operation::sign));
  return "operations are rewritten in a form that is equal but for the sign of zero";
}

Evidence flush_to_zero(const Pair& pair) {
  constexpr unsigned flush_bits = 0x8040;
  const Predicate flushes = [](const Instruction& i) { return i.flushes; };
  if ((pair.with.control.mxcsr & flush_bits & ~pair.without.control.mxcsr) != 0) {
    return fmt::format("MXCSR is {:#06x}, which flushes subnormals, against {:#06x}",
                       pair.with.control.mxcsr, pair.without.control.mxcsr);
  }
  if (pair.gain(flushes) <= 0) return {};
  return pair.tally(".ftz instruction", flushes);
}

Evidence complex_range(const Pair& pair) {
  if (pair.gain(is_complex_call) >= 0 || Pair::count(pair.with, is_complex_call) > 0) return {};
  return "inline arithmetic in place of the call to " + Pair::names(pair.without, is_complex_call);
}

std::set<std::string> library_calls(const Side& side) {
  std::set<std::string> calls;
  for (const Instruction& i : side.instructions) {
    if (i.x87 && i.operation == Operation::elementary) calls.insert(i.mnemonic);
    // Square root is correctly rounded in every library.
    if (i.operation != Operation::math_call || is_complex_call(i) || i.callee.starts_with("sqrt"))
      continue;
    calls.insert(i.callee);
  }
  return calls;
}

Evidence math_library(const Pair& pair) {
  const Predicate calls = does(Operation::math_call);
  const bool on_device =
      Pair::count(pair.with, [](auto& i) { return i.view != code::View::x86; }) > 0;
  if (pair.with.math_library != pair.without.math_library &&
      (on_device ? pair.arithmetic_differs() : Pair::count(pair.with, calls) > 0)) {
    const bool all_complex =
        !on_device && Pair::count(pair.with, is_complex_call) == Pair::count(pair.with, calls);
    return fmt::format("{} from {}{}, against {}",
                       on_device ? "functions" : Pair::names(pair.with, calls),
                       all_complex ? "the compiler's run-time library for " : "",
                       pair.with.math_library, pair.without.math_library);
  }
  const std::set<std::string> theirs = library_calls(pair.without);
  Strings only_ours;
  for (const std::string& call : library_calls(pair.with)) {
    if (!theirs.contains(call)) only_ours.push_back(call);
  }
  if (only_ours.empty() || theirs.empty()) return {};
  return fmt::format("{}, against {}", join(only_ours, ", "), Pair::names(pair.without, calls));
}

/// clang folds a call and still makes it, for errno's sake. Its value then stands in the code.
template <class Real>
Evidence folded_call(const Pair& pair, const std::string& suffix) {
  static const std::map<std::string, double (*)(double)> functions = {
      {"acos", ::acos}, {"asin", ::asin}, {"atan", ::atan}, {"cos", ::cos},     {"cosh", ::cosh},
      {"exp", ::exp},   {"exp2", ::exp2}, {"log", ::log},   {"log10", ::log10}, {"log2", ::log2},
      {"sin", ::sin},   {"sinh", ::sinh}, {"tan", ::tan},   {"tanh", ::tanh}};
  const std::set<Real> ours = constants_of<Real>(pair.with);
  const std::set<Real> theirs = constants_of<Real>(pair.without);
  const std::set<std::string> calls = library_calls(pair.without);
  for (const auto& [name, function] : functions) {
    if (!calls.contains(name + suffix)) continue;
    for (const Real argument : ours) {
      const auto value = static_cast<Real>(function(argument));
      if (!ours.contains(value) || theirs.contains(value)) continue;
      return fmt::format("the constant {} stands for {}{}({})", value, name, suffix, argument);
    }
  }
  return {};
}

Evidence constant_folding(const Pair& pair) {
  const Predicate calls = does(Operation::math_call);
  if (pair.gain(calls) < 0) {
    return pair.tally("maths call", calls) + " (" + Pair::names(pair.without, calls) + ")";
  }
  if (Evidence folded = folded_call<float>(pair, "f")) return folded;
  if (Evidence folded = folded_call<double>(pair, "")) return folded;
  if (pair.gain(is_arithmetic) >= 0) return {};
  return pair.tally("arithmetic instruction", is_arithmetic);
}

Evidence summation_order(const Pair& pair) {
  const Predicate exchanges = [](const Instruction& i) {
    return i.operation == Operation::exchange;
  };
  if (pair.gain(exchanges) == 0 &&
      (Pair::count(pair.with, exchanges) == 0 || !pair.arithmetic_differs())) {
    return {};
  }
  return pair.tally("exchange", exchanges, " between threads");
}

}  // namespace

std::optional<std::string> find_evidence(const std::string& mechanism, const Side& with,
                                         const Side& without, int significand_bits) {
  static const std::map<std::string, Evidence (*)(const Pair&)> detectors = {
      {"fma-contraction", contraction},
      {"excess-precision", excess_precision},
      {"double-rounding", double_rounding},
      {"precision", precision},
      {"reassociation", reassociation},
      {"reciprocal", reciprocal},
      {"approximate-instruction", approximation},
      {"finite-math", finite_math},
      {"signed-zero", signed_zero},
      {"flush-to-zero", flush_to_zero},
      {"complex-range", complex_range},
      {"math-library", math_library},
      {"constant-folding", constant_folding},
      {"summation-order", summation_order}};
  const auto detector = detectors.find(mechanism);
  if (detector == detectors.end()) return {};
  return detector->second({with, without, significand_bits});
}

bool is_circumstantial(const std::string& mechanism) {
  return contains(
      Strings{"reassociation", "reciprocal", "finite-math", "signed-zero", "constant-folding"},
      mechanism);
}

}  // namespace fpmatrix::attribute
