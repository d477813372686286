#pragma once

#include <string>

#include "support/text.hpp"

namespace fpmatrix::report {

/// Returns the interpreter for scripts/fpmatrix_report. It tries $FPMATRIX_PYTHON, then fpmatrix's
/// virtual environment, then python3.
std::string python_program();

/// Returns why reports cannot be rendered here, or an empty string if they can.
std::string python_problem();

/// Runs `python -m MODULE ARGUMENTS` and returns its stdout. Throws Error with its stderr if it
/// fails.
std::string run_report_module(const std::string& module, const Strings& arguments);

}  // namespace fpmatrix::report
