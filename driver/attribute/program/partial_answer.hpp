#pragma once

#include "driver/attribute/program/explain.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {

/// What a search has proved. It shows each new fact on stderr, and is the answer if the search is
/// ended early. Nothing here builds or runs anything.
class PartialAnswer {
 public:
  PartialAnswer(const ExplainRequest& request, ProgramExperiments& experiments);

  /// Forgets the causes, and takes the differences as they now stand.
  void begin_search();
  [[nodiscard]] bool has_fix() const { return known_.fix.has_value(); }
  void set_fix(const WholeFix& fix);
  void set_files(const Strings& files);
  /// The suspect's flags are known, and perhaps its mechanism.
  void add_cause(const Suspect& suspect);
  /// These are all the causes. `are_restored` says that something brings A's output back.
  void set_causes(const Suspects& suspects, bool are_restored);
  /// Takes the files, functions and lines that the suspect has now.
  void update_places(const Suspect& suspect);
  /// As update_places, and shows them.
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
