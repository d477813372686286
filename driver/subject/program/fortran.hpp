#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// Returns the names of a source's modules and submodules, in lower case.
Strings modules_defined_in(const std::string& text);

/// Returns, for each Fortran source text, the indices of the others whose modules it uses.
/// Throws Error if these dependencies form a cycle.
std::vector<std::vector<std::size_t>> module_needs(const Strings& texts);

/// Returns the files that a Fortran source includes, directly or not. gfortran lists them only if
/// it also preprocesses. The result is empty for another language.
std::set<fs::path> fortran_includes(const Source& source);

}  // namespace fpmatrix::program
