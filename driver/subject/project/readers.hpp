#pragma once

#include "driver/subject/project/project.hpp"

// One for each way to name a project. `scratch` is theirs alone.
namespace fpmatrix::project {

/// `input` is a source folder, or a build folder whose settings are taken over.
void read_cmake(const ProjectRequest& request, const fs::path& input, const fs::path& scratch,
                program::Program& program);

void read_database(const ProjectRequest& request, const fs::path& file, program::Program& program);

/// Runs the build command in a copy of the user's folder, and notes what it asks of compilers.
void record_build(const ProjectRequest& request, const fs::path& scratch,
                  program::Program& program);

}  // namespace fpmatrix::project
