#pragma once

#include <memory>

#include "driver/check/input_scanner.hpp"
#include "driver/check/subject.hpp"
#include "driver/subject/program/comparison.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::check {

struct ProgramRequest {
  program::Program program;
  program::ComparisonOptions comparison_options;
  std::set<fs::path> not_inputs;  ///< Canonical paths of the files that `check` writes.
  int jobs = 1;
};

std::unique_ptr<CheckedSubject> program_subject(ProgramRequest request, const fs::path& scratch,
                                                InputScanner& scanner);

}  // namespace fpmatrix::check
