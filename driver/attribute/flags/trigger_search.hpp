#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "driver/attribute/program/common.hpp"
#include "driver/subject/program/comparison.hpp"

namespace fpmatrix::explain {

/// Builds and runs with these edits, and returns how the output differs from A's, or nothing if the
/// build fails. `next`, if not null, is likely to be tried next.
using FlagExperiment =
    std::function<std::optional<program::Changes>(const Choices& choices, const Choices* next)>;

/// The fewest choices that start one difference.
struct Trigger {
  Choices choices;
  Choices prerequisites;  ///< Choices of earlier triggers, which this one needs.
  Choices holds;          ///< Flags that keep earlier triggers turned off.
  program::Places moved;

  [[nodiscard]] Choices all() const { return prerequisites + choices + holds; }
};

/// Bisects `candidates` for the choices that change A's output. It finds one independent trigger
/// after another, until B's changes are accounted for or no candidate is left that matters.
/// `guesses` are small sets of candidates to try first. They affect only the time taken and the
/// order of the answers. Either of two causes may be enough to give B's output, so the search goes
/// on from there unless `is_enough` says that undoing the triggers so far restores A's.
std::vector<Trigger> find_triggers(Choices candidates, std::vector<Choices> guesses,
                                   const program::Changes& of_b, const FlagExperiment& experiment,
                                   const std::function<void(const Trigger&)>& on_found = {},
                                   const std::function<bool()>& is_enough = {});

/// Returns the choices as a user would type them, without any that the result does not depend on.
Choices fewest_flags(const Choices& choices, const FlagExperiment& experiment);

}  // namespace fpmatrix::explain
