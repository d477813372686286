#pragma once

#include "driver/check/input_scanner.hpp"
#include "driver/check/subject.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::check {

/// Records and checks a subject's results. `survey` is the one that the subject reports to.
class Gate {
 public:
  Gate(CheckedSubject& subject, const InputScanner& scanner, Budget budget);

  /// Adds to `notes` what weakens the baseline. Throws Error if it would gate nothing, or could
  /// not hold on the next run.
  Baseline record(Strings builds, Strings& notes);

  /// Finds whether each build has moved. Outcomes are added as they come, so that an Error loses
  /// none.
  void check(const Baseline& baseline, Strings builds, std::vector<CheckOutcome>& outcomes);
  /// Adds to those outcomes why they moved, until the deadline or Ctrl-C.
  void explain(const Baseline& baseline, Deadline::Time deadline,
               std::vector<CheckOutcome>& outcomes);

 private:
  Strings enrolled(Strings builds);
  [[nodiscard]] Moves moves(const RecordedOutputs& before, const ObservedBuild& after) const;
  [[nodiscard]] Holds same_as(const ObservedBuild& seen) const;
  [[nodiscard]] std::optional<Move> unsteady(const ObservedBuild& seen) const;
  /// An outcome whose cause is yet to be sought.
  struct Moved {
    std::size_t outcome;
    const Record* then;
    ObservedBuild now;
  };

  CheckOutcome check_build(const Baseline& baseline, const Record& then, const std::string& build,
                           std::size_t index);
  bool try_recorded_build(const Record& then, const ObservedBuild& now, CheckOutcome& outcome);
  void try_edits(const Baseline& baseline, const Record& then, const Record& now,
                 CheckOutcome& outcome);

  CheckedSubject& subject_;
  const InputScanner& inputs_;
  Budget budget_;
  std::vector<Moved> moved_;
};

}  // namespace fpmatrix::check
