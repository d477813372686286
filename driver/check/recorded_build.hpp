#pragma once

#include "driver/check/survey.hpp"
#include "driver/explain/explain.hpp"

namespace fpmatrix::check {

/// The recorded build as A, and today's as B. Flags of the sources' own that came or went are
/// moved into the builds. Throws Error if the recorded compiler is not installed.
explain::Request recorded_against(program::Program program, const program::Build& today,
                                  const Record& then, const Record& now, const Survey& survey);

}  // namespace fpmatrix::check
