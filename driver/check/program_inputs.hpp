#pragma once

#include "driver/check/survey.hpp"
#include "driver/program/program.hpp"

namespace fpmatrix::check {

/// Takes down the program's sources and arguments, its standard input and own libraries, and the
/// files that its arguments, `data` or the sources' strings name.
void survey_program(const program::Program& program, std::set<fs::path> not_inputs, Survey& survey);

}  // namespace fpmatrix::check
