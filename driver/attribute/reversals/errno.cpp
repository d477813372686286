#include "driver/attribute/reversals/reversals.hpp"

namespace fpmatrix::explain {

std::optional<Suspect> reverse_errno(const ReversalSearch& search, Suspect& suspect) {
  const Strings readers{"__errno_location", "perror"};
  if (suspect.has_switch() && !contains(suspect.candidates, "errno")) return std::nullopt;
  if (!calls_any(search.experiments, suspect, readers)) return std::nullopt;
  const bool calls_maths = !search.code.calls(suspect.with, {}).empty() ||
                           !search.code.calls(suspect.without, {}).empty();
  if (!calls_maths || !agree_without_calls(search.experiments, suspect, readers))
    return std::nullopt;
  if (!suspect.has_switch()) suspect.cause.in_b = !is_less_optimised(search.experiments, suspect);
  name_by_reversal(suspect, "errno",
                   "the program reads errno; with the library's errno hidden from it in both "
                   "builds, the difference is gone");
  return std::nullopt;
}

}  // namespace fpmatrix::explain
