#pragma once

#include "driver/build/builder.hpp"
#include "driver/subject/program/program.hpp"

// In these functions, `gpu` is the architecture of the GPU that runs the program, such as 90, or 0.
namespace fpmatrix::program {

/// Returns the command with a single target architecture, which nvcc needs in order to write PTX or
/// a cubin. It keeps the newest one that the GPU can run, or else the last.
Strings for_one_target(Strings words, int gpu);

/// Returns the step that compiles a CUDA source to PTX with line tables.
build::Step ptx_step(const Build& build, const Source& source, int gpu);

/// Returns the step that assembles a PTX file in the builder's folder. `format` is "cubin" or
/// "fatbin".
build::Step assembling_ptx_step(const Build& build, const fs::path& ptx, const std::string& format,
                                int gpu);

}  // namespace fpmatrix::program
