#pragma once

#include <memory>

#include "driver/check/subject.hpp"
#include "driver/check/survey.hpp"
#include "driver/program/comparison.hpp"
#include "driver/program/program.hpp"

namespace fpmatrix::check {

struct ProgramRequest {
  program::Program program;
  program::Leniency leniency;
  std::set<fs::path> not_inputs;  ///< What the gate itself writes. Canonical.
  int jobs = 1;
};

std::unique_ptr<Subject> program_subject(ProgramRequest request, const fs::path& scratch,
                                         Survey& survey);

}  // namespace fpmatrix::check
