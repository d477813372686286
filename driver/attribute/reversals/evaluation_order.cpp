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
  const auto outputs_cured_by = [&](const Statements& some) {
    const auto with = experiments.changes(patched(suspect.with, some));
    const auto without = experiments.changes(patched(suspect.without, some));
    Places outputs = with && without ? suspect.moved : Places();
    for (const program::OutputPlace& place :
         with&& without ? program::disagreements(*with, *without) : Places())
      outputs.erase(place);
    return outputs;
  };
  Places cured;
  const auto cures = [&](const Statements& some, const Statements*) {
    return experiments.agree(patched(suspect.with, some), patched(suspect.without, some), &cured);
  };
  // Statements with two side effects are few and likely, so they are tried by themselves first.
  std::optional<Statements> needed;
  std::size_t tried = 0;
  for (const int least_side_effects : {2, 1}) {
    Statements statements = edited_sources.pinner()->statements();
    std::erase_if(statements, [&](auto& one) { return one.side_effects < least_side_effects; });
    if (needed || std::exchange(tried, statements.size()) == statements.size()) continue;
    cured = outputs_cured_by(statements);
    if (!cured.empty()) needed = minimal_items(statements, cures);
  }
  if (!needed) return std::nullopt;
  // The variables also keep an operation from being fused, so the order itself has to matter.
  const auto in_one_order = experiments.changes(patched(suspect.with, *needed));
  const auto in_the_other = experiments.changes(patched(suspect.with, *needed, true));
  const Places by_order =
      in_the_other ? program::disagreements(*in_one_order, *in_the_other) : Places();
  std::erase_if(cured,
                [&](const program::OutputPlace& place) { return !by_order.contains(place); });
  if (cured.empty()) return std::nullopt;
  std::optional<Suspect> rest;
  if (cured != suspect.moved) {
    std::erase_if(rest.emplace(suspect).moved, [&](auto& place) { return cured.contains(place); });
    suspect.moved = cured;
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
  return rest;
}

}  // namespace fpmatrix::explain
