#pragma once

#include <string>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// A test case for each build, and one with an error for trouble.
std::string junit_text(const Report& report);

}  // namespace fpmatrix::check
