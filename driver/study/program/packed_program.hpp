#pragma once

#include "driver/study/saved_study.hpp"
#include "driver/subject/program/program_builder.hpp"

// Packs a program and its builds, so that they can run without the sources or the user's folder.
// The files are stored in the work folder, and named by their content.
namespace fpmatrix::study {

/// Digests that identify a program, independently of the machine and of paths.
struct ProgramIdentity {
  std::string source_digest;
  std::string input_digest;
  SourceDigests files;  ///< The user's own sources, headers and named data.
};

/// Returns the program's identity. `built` may be any build of it, and is used to find the headers
/// and libraries that it reads.
ProgramIdentity identify_program(const program::Program& program, const program::Built& built,
                                 const toolchain::Compiler& compiler, const fs::path& work);

Json pack_program(const program::Program& program, const program::Built& built,
                  const fs::path& work);
/// Returns a program that can be run but not built. Puts the user's shared libraries in the folder
/// `libraries`.
program::Program unpack_program(const Json& packed, const fs::path& work,
                                const fs::path& libraries);

Json pack_build(const program::Built& built, const fs::path& work);
program::Built unpack_build(const Json& packed, const fs::path& work);

}  // namespace fpmatrix::study
