#include "driver/attribute/mechanisms/calls.hpp"
#include "driver/attribute/mechanisms/detector.hpp"

namespace fpmatrix::attribute {
namespace {

/// Looks for the value of a maths call among the constants. clang folds a call but still makes it,
/// in order to set errno.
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

Evidence constant_folding_evidence(const Pair& pair) {
  const Predicate calls = does(Operation::math_call);
  if (pair.gain(calls) < 0) {
    return pair.tally("maths call", calls) + " (" + Pair::names(pair.without, calls) + ")";
  }
  if (Evidence folded = folded_call<float>(pair, "f")) return folded;
  if (Evidence folded = folded_call<double>(pair, "")) return folded;
  // Arithmetic that has moved into a call is still done at run time.
  if (pair.gain(is_arithmetic) >= 0 || pair.gain(calls) > 0) return {};
  return pair.tally("arithmetic instruction", is_arithmetic);
}

const Detector constant_folding_detector("constant-folding", constant_folding_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
