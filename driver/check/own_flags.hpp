#pragma once

#include "driver/check/survey.hpp"
#include "driver/explain/explain.hpp"

// The flags that a project gives its own sources and links, whatever the build.
namespace fpmatrix::check {

/// By source or link. Search paths are left out: what is found through them is taken down instead.
Facts own_flags(const program::Program& program, const Survey& survey);

program::Program with_recorded_flags(program::Program program, const Record& then,
                                     const Survey& survey);

/// explain compares two command lines. So the flags that came go from the project to B, and those
/// that went go to A. Sources whose flags stayed are replaced by their `objects`, where they can
/// be.
void lift_changed_flags(explain::Request& pair, const Record& then,
                        const std::vector<fs::path>& objects, const Survey& survey);

}  // namespace fpmatrix::check
