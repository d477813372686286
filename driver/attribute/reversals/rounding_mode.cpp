#include "driver/attribute/program/naming.hpp"
#include "driver/attribute/reversals/reversals.hpp"

namespace fpmatrix::explain {

std::optional<Suspect> reverse_rounding_mode(const ReversalSearch& search, Suspect& suspect) {
  const auto& [experiments, code, edited_sources] = search;
  const Strings setters{"fesetround", "__ieee_arithmetic_MOD_ieee_set_rounding_mode"};
  if (suspect.has_switch() && !contains(suspect.candidates, "rounding-mode")) return std::nullopt;
  if (!calls_any(experiments, suspect, setters) ||
      !agree_without_calls(experiments, suspect, setters))
    return std::nullopt;
  // A fused instruction may happen to change a result in one rounding mode only.
  for (const std::string& mechanism : suspect.has_switch() ? Strings() : suspect.candidates) {
    if (!attribute::is_circumstantial(mechanism) &&
        vanishes_without(experiments, code, suspect, mechanism)) {
      return std::nullopt;
    }
  }
  if (!suspect.has_switch()) suspect.cause.in_b = !is_less_optimised(experiments, suspect);
  name_by_reversal(suspect, "rounding-mode",
                   "the program changes the rounding mode; with the mode left at nearest in both "
                   "builds, the difference is gone");
  return std::nullopt;
}

}  // namespace fpmatrix::explain
