#pragma once

#include "driver/study/saved_study.hpp"
#include "driver/subject/program/program_builder.hpp"

// What it takes to run a program's builds without its sources or its folder. The files lie in the
// work folder, named by their content.
namespace fpmatrix::study {

/// What tells one program from another, whatever the machine and the paths.
struct ProgramIdentity {
  std::string source_digest;
  std::string input_digest;
  SourceDigests files;  ///< The user's own sources, headers and named data.
};

/// `built` is any build of it, which shows the headers that it reads.
ProgramIdentity identify_program(const program::Program& program, const program::Built& built,
                                 const toolchain::Compiler& compiler, const fs::path& work);

Json pack_program(const program::Program& program, const program::Built& built,
                  const fs::path& work);
/// It can be run, and not built. The user's shared libraries are put in `libraries`.
program::Program unpack_program(const Json& packed, const fs::path& work,
                                const fs::path& libraries);

Json pack_build(const program::Built& built, const fs::path& work);
program::Built unpack_build(const Json& packed, const fs::path& work);

}  // namespace fpmatrix::study
