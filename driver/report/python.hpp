#pragma once

#include <string>

#include "support/text.hpp"

namespace fpmatrix::report {

/// Returns the interpreter for scripts/fpmatrix_report. It is $FPMATRIX_PYTHON, or else the first
/// that has the packages: fpmatrix's own, the one that it was installed with, or one on PATH.
std::string python_program();

/// Returns why reports cannot be rendered here, or an empty string if they can.
std::string python_problem();

/// Returns what to do about python_problem().
std::string python_remedy();

/// Throws Error, with the problem and the remedy, unless reports can be rendered here.
void require_python();

/// Runs `python -m MODULE ARGUMENTS` and returns its stdout. Throws Error with its stderr if it
/// fails.
std::string run_report_module(const std::string& module, const Strings& arguments);

}  // namespace fpmatrix::report
