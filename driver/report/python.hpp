#pragma once

#include <string>

#include "support/text.hpp"

namespace fpmatrix::report {

/// The interpreter for scripts/fpmatrix_report: $FPMATRIX_PYTHON, else the private environment's,
/// else python3.
std::string python_program();

/// Why reports cannot be rendered here, or nothing.
std::string python_problem();

/// Runs `python -m MODULE ARGUMENTS` and returns its stdout. Throws Error with its message.
std::string run_report_module(const std::string& module, const Strings& arguments);

}  // namespace fpmatrix::report
