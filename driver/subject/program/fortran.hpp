#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// For each Fortran source text, the others that define a module that it uses.
/// Throws Error if they use one another in a circle.
std::vector<std::vector<std::size_t>> module_needs(const Strings& texts);

/// The files that a Fortran source includes, directly or not. gfortran lists them only if it also
/// preprocesses. Empty for another language.
std::set<fs::path> fortran_includes(const Source& source);

}  // namespace fpmatrix::program
