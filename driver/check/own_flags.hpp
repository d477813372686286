#pragma once

#include "driver/attribute/program/explain.hpp"
#include "driver/check/input_scanner.hpp"

// The flags that a project gives its own sources and links, whatever the build.
namespace fpmatrix::check {

/// By source or link. Search paths are left out: what is found through them is taken down instead.
Facts own_flags(const program::Program& program, const InputScanner& scanner);

program::Program with_recorded_flags(program::Program program, const Record& then,
                                     const InputScanner& scanner);

/// explain compares two command lines. So the flags that came go from the project to B, and those
/// that went go to A. Sources whose flags stayed are replaced by their `objects`, where they can
/// be.
void lift_changed_flags(explain::ExplainRequest& pair, const Record& then,
                        const std::vector<fs::path>& objects, const InputScanner& scanner);

}  // namespace fpmatrix::check
