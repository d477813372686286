#pragma once

#include "driver/subject/project/project.hpp"

// There is one reader for each kind of project. A reader has sole use of `scratch`.
namespace fpmatrix::project {

/// Reads a CMake project. `input` is a source folder, or a build folder whose settings are copied.
void read_cmake(const ProjectRequest& request, const fs::path& input, const fs::path& scratch,
                program::Program& program);

void read_database(const ProjectRequest& request, const fs::path& file, program::Program& program);

/// Runs the build command in a copy of the user's folder, and records its compiler commands.
void record_build(const ProjectRequest& request, const fs::path& scratch,
                  program::Program& program);

}  // namespace fpmatrix::project
