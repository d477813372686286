#pragma once

#include "driver/check/input_scanner.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::check {

/// Records the program's sources, arguments, standard input and own libraries. Also records the
/// files that are named by its arguments, by `data`, or by string literals in its sources.
void scan_program_inputs(const program::Program& program, std::set<fs::path> not_inputs,
                         InputScanner& scanner);

}  // namespace fpmatrix::check
