#pragma once

#include "driver/experiment/program/program_experiments.hpp"
#include "support/json.hpp"

// What a program's matrix came to, as JSON that a shard can save.
namespace fpmatrix::study {

/// The `status` and `reason` of a build that the session has run, and the `result` that it gave.
Json outcome_of_run(experiment::ProgramExperiments& experiments, const program::Recipe& recipe);

/// The keys of a case's result that tell what the recipe's build printed.
Json describe_output(experiment::ProgramExperiments& experiments, const program::Recipe& recipe,
                     const program::ComparisonOptions& options);

}  // namespace fpmatrix::study
