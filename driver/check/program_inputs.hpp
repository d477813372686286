#pragma once

#include "driver/check/input_scanner.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::check {

/// Takes down the program's sources and arguments, its standard input and own libraries, and the
/// files that its arguments, `data` or the sources' strings name.
void scan_program_inputs(const program::Program& program, std::set<fs::path> not_inputs,
                         InputScanner& scanner);

}  // namespace fpmatrix::check
