#pragma once

#include "driver/attribute/program/explain.hpp"
#include "driver/check/input_scanner.hpp"

// Handles the flags that a project sets for its own sources and links, in every build.
namespace fpmatrix::check {

/// Returns the project's flags for each source and link. Search paths are left out, because the
/// files found through them are recorded instead.
Facts own_flags(const program::Program& program, const InputScanner& scanner);

program::Program with_recorded_flags(program::Program program, const Record& then,
                                     const InputScanner& scanner);

/// Moves the project's changed flags into the two builds, because `explain` compares two command
/// lines. Added flags go to B, and removed flags to A. Where possible, sources with unchanged flags
/// are replaced by their `objects`.
void lift_changed_flags(explain::ExplainRequest& pair, const Record& then,
                        const std::vector<fs::path>& objects, const InputScanner& scanner);

}  // namespace fpmatrix::check
