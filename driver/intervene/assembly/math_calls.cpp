#include "driver/intervene/assembly/math_calls.hpp"

#include "driver/code/syntax.hpp"

namespace fpmatrix::assembly {

std::optional<MathRoutine> math_routine_named(std::string_view symbol) {
  static const code::Words inexact = split(
      "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 hypot j0 "
      "j1 lgamma log log10 log1p log2 pow sin sinh tan tanh tgamma y0 y1",
      ' ');
  MathRoutine routine;
  if (code::starts_with_any(symbol, {"_ZGVbN", "_ZGVcN", "_ZGVdN", "_ZGVeN"})) {
    routine.lanes = static_cast<int>(code::leading_number(symbol.substr(6)));
    symbol.remove_prefix(symbol.find('_', 1) + 1);
  }
  if (code::take_suffix(symbol, "_finite")) code::take_prefix(symbol, "__");
  if (symbol != "erf" && code::take_suffix(symbol, "f")) routine.lane_bytes = 4;
  routine.name = symbol;
  if (code::is_one_of(symbol, {"atan2", "hypot", "pow"})) routine.arguments = 2;
  if (symbol == "sincos" && routine.lanes == 1) {
    routine.kind = MathRoutine::Kind::sincos;
  } else if (code::is_one_of(symbol, {"floor", "ceil", "trunc", "round", "rint", "nearbyint"})) {
    routine.kind = MathRoutine::Kind::to_integer;
  } else if (!contains(inexact, symbol)) {
    return std::nullopt;
  }
  return routine;
}

}  // namespace fpmatrix::assembly
