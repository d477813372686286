#pragma once

#include "driver/check/subject.hpp"
#include "driver/check/survey.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::check {

/// Records and checks a subject's results. `survey` is the one that the subject reports to.
class Gate {
 public:
  Gate(Subject& subject, const Survey& survey, Budget budget);

  /// Adds to `notes` what weakens the baseline. Throws Error if it would gate nothing, or could
  /// not hold on the next run.
  Baseline record(Strings builds, Strings& notes);

  /// Finds whether each build has moved. Outcomes are added as they come, so that an Error loses
  /// none.
  void check(const Baseline& baseline, Strings builds, std::vector<Outcome>& outcomes);
  /// Adds to those outcomes why they moved, until the deadline or Ctrl-C.
  void explain(const Baseline& baseline, Deadline::Time deadline, std::vector<Outcome>& outcomes);

 private:
  Strings enrolled(Strings builds);
  [[nodiscard]] Moves moves(const Outputs& before, const Observation& after) const;
  [[nodiscard]] Holds same_as(const Observation& seen) const;
  [[nodiscard]] std::optional<Move> unsteady(const Observation& seen) const;
  /// An outcome whose cause is yet to be sought.
  struct Moved {
    std::size_t outcome;
    const Record* then;
    Observation now;
  };

  Outcome check_build(const Baseline& baseline, const Record& then, const std::string& build,
                      std::size_t index);
  bool try_recorded_build(const Record& then, const Observation& now, Outcome& outcome);
  void try_edits(const Baseline& baseline, const Record& then, const Record& now, Outcome& outcome);

  Subject& subject_;
  const Survey& survey_;
  Budget budget_;
  std::vector<Moved> moved_;
};

}  // namespace fpmatrix::check
