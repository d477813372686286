#pragma once

#include "driver/program/comparison.hpp"
#include "driver/program/program.hpp"
#include "driver/study/setting.hpp"
#include "driver/support/json.hpp"

namespace fpmatrix::study {

/// A user's program, as a study is given it.
struct ProgramInput {
  program::Program program;
  program::Leniency leniency;
  Strings options;  ///< As typed, for the commands that reproduce a finding.
};

/// Leaves the variants that can build the program, the baseline first. Throws Error if none can.
void keep_variants_for(const program::Program& program, std::vector<plan::Configuration>& plan);

/// Runs the plan over the program, explains each distinct result, and saves the results in the
/// request's output folder.
Json study_program(const Request& request, const Setting& setting, ProgramInput input);

}  // namespace fpmatrix::study
