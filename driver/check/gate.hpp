#pragma once

#include "driver/check/input_scanner.hpp"
#include "driver/check/subject.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::check {

/// Records and checks a subject's results. `scanner` must be the one that the subject was given.
class Gate {
 public:
  Gate(CheckedSubject& subject, const InputScanner& scanner, Budget budget);

  /// Returns a baseline of the builds, and adds warnings about it to `notes`. Throws Error if a run
  /// fails, prints nothing to check, or is not repeatable within the budget. With
  /// `tolerances_until`, it measures how far rounding moves each number, and records that too.
  Baseline record(Strings builds, const std::optional<Deadline::Time>& tolerances_until,
                  Strings& notes);

  /// Compares each build with its record. Each outcome is appended as soon as it is known, so an
  /// Error does not lose the earlier ones.
  void check(const Baseline& baseline, Strings builds, std::vector<CheckOutcome>& outcomes);
  /// Adds the causes to the outcomes that check() found to have moved. Stops at the deadline or on
  /// Ctrl-C.
  void explain(const Baseline& baseline, Deadline::Time deadline,
               std::vector<CheckOutcome>& outcomes);

 private:
  Strings register_builds(Strings builds);
  [[nodiscard]] Moves moves(const Record& before, const ObservedBuild& after) const;
  [[nodiscard]] ResultPredicate same_as(const ObservedBuild& seen) const;
  [[nodiscard]] std::optional<Move> first_unrepeatable_result(const ObservedBuild& seen) const;
  /// An outcome that has moved, and is waiting for explain().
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
