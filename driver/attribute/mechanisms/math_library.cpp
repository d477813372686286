#include "driver/attribute/mechanisms/calls.hpp"
#include "driver/attribute/mechanisms/detector.hpp"

namespace fpmatrix::attribute {
namespace {

/// A compiler has a loop of its own for a product of matrices, which adds in another order. If the
/// sizes are known only at run time, it compares them with a limit and keeps the call too.
Evidence inline_matrix_product(const Pair& pair) {
  for (const Instruction& call : pair.without.instructions) {
    if (call.operation != Operation::math_call || !has_text(call.callee, "matmul")) continue;
    const auto gain_on_line = [&](const Predicate& wanted) {
      return pair.gain([&](auto& i) { return i.lines == call.lines && wanted(i); });
    };
    if (pair.gain([&](auto& i) { return i.callee == call.callee; }) < 0 ||
        (gain_on_line(does(Operation::compare)) > 0 && gain_on_line(is_arithmetic) > 0)) {
      return fmt::format("an inline loop, against a call to {}", call.callee);
    }
  }
  return {};
}

Evidence math_library_evidence(const Pair& pair) {
  const Predicate calls = does(Operation::math_call);
  const bool on_device = Pair::count(pair.with, [](auto& i) { return !code::is_host(i.view); }) > 0;
  if (pair.with.math_library != pair.without.math_library &&
      (on_device ? pair.arithmetic_differs() : Pair::count(pair.with, calls) > 0)) {
    const bool all_complex =
        !on_device && Pair::count(pair.with, is_complex_call) == Pair::count(pair.with, calls);
    return fmt::format("{} from {}{}, against {}",
                       on_device ? "functions" : Pair::names(pair.with, calls),
                       all_complex ? "the compiler's run-time library for " : "",
                       pair.with.math_library, pair.without.math_library);
  }
  if (Evidence inlined = inline_matrix_product(pair)) return inlined;
  const std::set<std::string> theirs = library_calls(pair.without);
  Strings only_ours;
  for (const std::string& call : library_calls(pair.with)) {
    if (!theirs.contains(call)) only_ours.push_back(call);
  }
  if (only_ours.empty() || theirs.empty()) return {};
  return fmt::format("{}, against {}", join(only_ours, ", "), Pair::names(pair.without, calls));
}

const Detector math_library_detector("math-library", math_library_evidence);

}  // namespace
}  // namespace fpmatrix::attribute
