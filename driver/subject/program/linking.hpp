#pragma once

#include "driver/subject/program/program_builder.hpp"

namespace fpmatrix::program {

/// What a build has made so far, by the index of its source or its link.
struct BuiltFiles {
  const std::vector<fs::path>& objects;
  const std::vector<fs::path>& libraries;
};

/// One of the program's links, as the recipe does it. Flags that match `compile_only` are left
/// out, so that builds with equal objects share the step.
build::Step link_step(const Program& program, const Link& link, const Recipe& recipe,
                      const BuiltFiles& made);

}  // namespace fpmatrix::program
