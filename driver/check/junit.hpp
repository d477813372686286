#pragma once

#include <string>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// Returns JUnit XML with a test case for each build, and one more if an error stopped the check.
std::string junit_text(const Report& report);

}  // namespace fpmatrix::check
