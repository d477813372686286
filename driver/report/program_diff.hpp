#pragma once

#include "driver/report/terminal_diff.hpp"
#include "support/json.hpp"

namespace fpmatrix::report {

/// Prints how two variants' code for a program differs, by function and line. It disassembles the
/// binaries that the study kept.
void print_program_diff(const DiffArguments& arguments, const Json& document, const Painter& paint);

}  // namespace fpmatrix::report
