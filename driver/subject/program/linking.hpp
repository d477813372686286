#pragma once

#include "driver/subject/program/program_builder.hpp"

namespace fpmatrix::program {

/// The files that a build has made so far, indexed by source and by link.
struct BuiltFiles {
  const std::vector<fs::path>& objects;
  const std::vector<fs::path>& libraries;
};

/// Returns the step for one of the program's links under the recipe. Flags that match
/// `compile_only` are left out, so that builds with equal objects share the step.
build::Step link_step(const Program& program, const Link& link, const Recipe& recipe,
                      const BuiltFiles& made);

}  // namespace fpmatrix::program
