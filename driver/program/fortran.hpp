#pragma once

#include <cstddef>
#include <vector>

#include "driver/support/text.hpp"

namespace fpmatrix::program {

/// For each Fortran source text, the others that define a module that it uses.
/// Throws Error if they use one another in a circle.
std::vector<std::vector<std::size_t>> module_needs(const Strings& texts);

}  // namespace fpmatrix::program
