#pragma once

#include "driver/subject/program/program.hpp"

// An existing build is read once, as the commands that make one executable. Every experiment then
// repeats those commands with other flags, through the engine that builds loose files.
namespace fpmatrix::project {

/// The command-line arguments that specify a project.
struct ProjectRequest {
  Strings inputs;
  std::string target;
  Strings cmake_options;
  Strings link_commands;
  std::string build_command;
  std::string run_command;
  int jobs = 1;
};

/// Returns whether the request names a project, and not loose files. Throws Error for options that
/// do not go together.
bool names_project(const ProjectRequest& request);

/// Fills in the program's sources and links. Its generated files go under `scratch`.
/// Throws Error, with the command and its log, if the project's own build fails.
void read_project(const ProjectRequest& request, const fs::path& scratch,
                  program::Program& program);

}  // namespace fpmatrix::project
