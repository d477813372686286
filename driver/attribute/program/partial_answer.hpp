#pragma once

#include "driver/attribute/program/explain.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// Collects what a search has proved. It shows each new fact on stderr, and supplies the answer if
/// the search ends early. It builds and runs nothing.
class PartialAnswer {
 public:
  PartialAnswer(const ExplainRequest& request, ProgramExperiments& experiments);

  /// Forgets the causes, and records the current differences between A and B.
  void begin_search();
  [[nodiscard]] bool has_fix() const { return known_.fix.has_value(); }
  void set_fix(const WholeFix& fix);
  /// Records a cause that needs no more search.
  void add_finished_cause(const Cause& cause);
  void set_files(const Strings& files);
  void set_significance(const Significance& significance);
  /// Records a suspect whose flags are known, and perhaps its mechanism.
  void add_cause(const Suspect& suspect);
  /// Records the complete list of causes. `are_restored` says that some fix restores A's output.
  void set_causes(const Suspects& suspects, bool are_restored);
  /// Records the files, functions and lines that the suspect has now.
  void update_places(const Suspect& suspect);
  /// These call update_places(), and show the places on stderr.
  void announce_files(const Suspect& suspect);
  void announce_functions(const Suspect& suspect);
  void announce_lines(const Suspect& suspect);

  [[nodiscard]] const std::optional<WholeFix>& fix() const { return known_.fix; }
  [[nodiscard]] Explanation explanation() const;

 private:
  void announce(const std::string& fact);
  [[nodiscard]] std::string label_of(const Suspect& suspect) const;

  const ExplainRequest& request_;
  ProgramExperiments& experiments_;
  Explanation known_;
  std::map<std::size_t, Cause> causes_;  ///< By the id of their suspects.
  bool has_all_causes_ = false;
  bool is_restored_ = false;
  std::set<std::string> announced_;
};

/// Fills in what every answer has: the two builds, the masked outputs and the counts.
void add_common_fields(ProgramExperiments& experiments, Explanation& explanation);

}  // namespace fpmatrix::explain
