#include "driver/attribute/program/shared_cause.hpp"

namespace fpmatrix::explain {

ShownMechanisms find_shown_mechanisms(ProgramBuilds& builds,
                                      const std::vector<BlamedMechanism>& blamed) {
  CodeView code(builds);
  ShownMechanisms all;
  for (const auto& [mechanism, lines] : blamed) {
    std::set<Shown>& shown = all.emplace_back();
    if (evidence_in(code, mechanism, builds.b(), builds.a(), lines)) shown.insert(Shown::on_lines);
    if (evidence_in(code, mechanism, builds.a(), builds.b(), lines))
      shown.insert(Shown::on_lines_of_baseline);
    if (evidence_in(code, mechanism, builds.b(), builds.a())) shown.insert(Shown::anywhere);
    if (evidence_in(code, mechanism, builds.a(), builds.b()))
      shown.insert(Shown::anywhere_in_baseline);
  }
  return all;
}

std::optional<bool> shows_same_causes(const ShownMechanisms& explained,
                                      const ShownMechanisms& other) {
  bool is_known = !explained.empty();
  for (std::size_t k = 0; k < explained.size(); ++k) {
    // The first in the set is the most exact evidence.
    if (!explained[k].empty() && !other[k].contains(*explained[k].begin())) return false;
    is_known = is_known && !explained[k].empty();
  }
  return is_known ? std::optional(true) : std::nullopt;
}

}  // namespace fpmatrix::explain
