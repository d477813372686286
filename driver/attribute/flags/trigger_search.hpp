#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "driver/attribute/program/common.hpp"
#include "driver/subject/program/comparison.hpp"

namespace fpmatrix::explain {

/// How the output of a build, once edited, departs from A's; nothing if it does not build.
/// `next`, if not null, is likely to be asked next.
using FlagExperiment =
    std::function<std::optional<program::Changes>(const Choices& choices, const Choices* next)>;

/// The fewest choices that start one discrepancy.
struct Trigger {
  Choices choices;
  Choices ground;  ///< Choices of earlier triggers, which this one needs.
  Choices holds;   ///< Keep earlier triggers' effects out of it.
  program::Places moved;

  [[nodiscard]] Choices all() const { return ground + choices + holds; }
};

/// Finds what makes A print other than it does, one independent trigger after another, until B's
/// changes are accounted for or the pool holds nothing more. `guesses` are small parts of the pool
/// that are tried first; they change how long it takes, and no more than the order of the answers.
std::vector<Trigger> find_triggers(Choices pool, std::vector<Choices> guesses,
                                   const program::Changes& of_b, const FlagExperiment& experiment,
                                   const std::function<void(const Trigger&)>& on_found = {});

/// The choices as a user would type them, less any that the result does not depend on.
Choices fewest_flags(const Choices& choices, const FlagExperiment& experiment);

}  // namespace fpmatrix::explain
