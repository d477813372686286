#pragma once

#include "driver/study/setup.hpp"
#include "driver/subject/program/comparison.hpp"
#include "driver/subject/program/program.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// A user's program, as a study is given it.
struct ProgramInput {
  /// Reads it from the user's files. A resumed study does so only to explain a difference.
  std::function<program::Program()> read;
  program::ComparisonOptions comparison_options;
  Strings options;             ///< As typed, for the commands that reproduce a finding.
  double timeout_seconds = 0;  ///< 0: fitted to the program.
};

/// Leaves the variants that can build the program, the baseline first. Throws Error if none can.
void keep_variants_for(const program::Program& program, std::vector<plan::Configuration>& plan);

/// Runs the plan over the program, explains each distinct result, and saves the results in the
/// request's output folder. With Stage::build_only there are none, and it returns null.
/// `program` is as `input` has read it; a resumed study has none, and runs what was packed.
Json study_program(const StudyRequest& request, const StudySetup& setup, const ProgramInput& input,
                   std::optional<program::Program> program);

}  // namespace fpmatrix::study
