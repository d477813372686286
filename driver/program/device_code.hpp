#pragma once

#include "driver/build/builder.hpp"
#include "driver/program/program.hpp"

// nvcc writes PTX or a cubin for one architecture alone. Of a project's, these steps keep the last.
namespace fpmatrix::program {

/// Compiles a CUDA source to PTX with line tables.
build::Step ptx_step(const Build& build, const Source& source);

/// Assembles PTX that lies in the builder's folder. `format` is "cubin" or "fatbin".
build::Step assembling_ptx_step(const Build& build, const fs::path& ptx, const std::string& format);

/// A digest of the commands that nvcc would run to compile and link a source with these flags.
/// Empty if nvcc refuses them.
std::string nvcc_plan(const Build& build);

}  // namespace fpmatrix::program
