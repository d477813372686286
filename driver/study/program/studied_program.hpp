#pragma once

#include "driver/study/setup.hpp"
#include "driver/subject/program/comparison.hpp"
#include "driver/subject/program/program.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// The user's program and its options, as given to a study.
struct ProgramInput {
  /// Reads the program from the user's files. A resumed study calls it only to explain a
  /// difference.
  std::function<program::Program()> read;
  program::ComparisonOptions comparison_options;
  Strings options;             ///< As typed, for the commands that reproduce a finding.
  double timeout_seconds = 0;  ///< If 0, the timeout is fitted to the program.
};

/// Removes the variants that cannot build the program, and puts the baseline first. Throws Error if
/// none remain.
void keep_variants_for(const program::Program& program, std::vector<plan::Configuration>& plan);

/// Runs the plan over the program, explains each distinct result, saves the results in the
/// request's output folder, and returns them. Returns null with Stage::build_only. `program` is the
/// result of `input.read`. For a resumed study it is empty, and the packed program is run.
Json study_program(const StudyRequest& request, const StudySetup& setup, const ProgramInput& input,
                   std::optional<program::Program> program);

}  // namespace fpmatrix::study
