#include "driver/attribute/reversals/reversals.hpp"
#include "driver/intervene/source/pin/scan.hpp"

namespace fpmatrix::explain {

std::optional<Suspect> reverse_evaluation_order(const ReversalSearch& search, Suspect& suspect) {
  ProgramExperiments& experiments = search.experiments;
  EditedSources& edited_sources = search.edited_sources;
  if (suspect.has_switch() || edited_sources.pinner() == nullptr) return std::nullopt;
  using Statements = std::vector<pin::Statement>;
  const auto in_order = [&](const Statements& statements, bool is_reversed) {
    return edited_sources.pinner()->with_operands_in_order(statements, is_reversed,
                                                           experiments.program().folder);
  };
  const auto patched = [&](const Recipe& side, const Statements& statements,
                           bool is_reversed = false) {
    return edited_sources.patched(side, in_order(statements, is_reversed));
  };
  const auto cures = [&](const Statements& some, const Statements*) {
    return experiments.agree(patched(suspect.with, some), patched(suspect.without, some),
                             &suspect.moved);
  };
  // Statements with two side effects are few and likely, so they are tried by themselves first.
  std::optional<Statements> needed;
  std::size_t tried = 0;
  for (const int least_side_effects : {2, 1}) {
    Statements statements = edited_sources.pinner()->statements();
    std::erase_if(statements, [&](auto& one) { return one.side_effects < least_side_effects; });
    if (needed || std::exchange(tried, statements.size()) == statements.size()) continue;
    if (cures(statements, nullptr)) needed = minimal_items(statements, cures);
  }
  if (!needed) return std::nullopt;
  // The variables also keep an operation from being fused, so the order itself has to matter.
  const auto in_one_order = experiments.changes(patched(suspect.with, *needed));
  const auto in_the_other = experiments.changes(patched(suspect.with, *needed, true));
  if (!in_the_other || program::only_at(*in_one_order, suspect.moved) ==
                           program::only_at(*in_the_other, suspect.moved)) {
    return std::nullopt;
  }
  name_by_reversal(suspect, "evaluation-order",
                   "the operands have side effects, and computing them from the left or from the "
                   "right gives different output");
  for (const pin::Statement& statement : *needed)
    suspect.lines.insert({statement.file, statement.line});
  suspect.cause.line_proof =
      "with only these operands in a fixed order, in a scratch copy, the two builds agree";
  suspect.settled = true;
  for (const bool in_b : {true, false}) {
    const Recipe& side = in_b ? experiments.b() : experiments.a();
    if (!experiments.agree(patched(side, *needed), in_b ? experiments.a() : experiments.b(),
                           &suspect.moved))
      continue;
    suspect.cause.in_b = in_b;
    suspect.cause.fix.set_patch(in_order(*needed, false));
    break;
  }
  return std::nullopt;
}

}  // namespace fpmatrix::explain
