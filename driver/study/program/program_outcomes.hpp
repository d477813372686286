#pragma once

#include "driver/experiment/program/program_experiments.hpp"
#include "support/json.hpp"

// Describes the runs of a program's matrix as JSON, which a shard can save.
namespace fpmatrix::study {

/// Returns the `status`, `reason` and `result` of a recipe that `experiments` has run.
Json outcome_of_run(experiment::ProgramExperiments& experiments, const program::Recipe& recipe);

/// Returns the keys of a case's result that describe what the recipe's build printed.
Json describe_output(experiment::ProgramExperiments& experiments, const program::Recipe& recipe,
                     const program::ComparisonOptions& options);

}  // namespace fpmatrix::study
