#pragma once

#include "driver/subject/backend/backend.hpp"

namespace fpmatrix::backend {

/// Returns the step `compiler FLAGS SOURCE -o OUTPUT`. It puts the kernel API on the include path,
/// and tracks header dependencies.
build::Step compile_step(const toolchain::Compiler& compiler, const Strings& flags,
                         const fs::path& source, std::string name);

/// Returns the step `compiler LINK-FLAGS COMPILED MORE -o OUTPUT`.
build::Step link_step(const plan::Configuration& configuration,
                      const std::vector<fs::path>& compiled, const Strings& more);

/// Returns why the CPU cannot run the configuration, or an empty string if it can.
std::string missing_cpu_feature(const toolchain::Machine& machine,
                                const plan::Configuration& configuration);

/// Returns the architecture to build for, such as 90 for sm_90. If no GPU is known, it returns one
/// that CUDA 11 to 13 all support.
inline int native_sm(const toolchain::Machine& machine) {
  if (machine.target_sm != 0) return machine.target_sm;
  return machine.gpu ? machine.gpu->architecture : 80;
}

/// Returns why the machine cannot run a cubin built for native_sm, or an empty string if it can.
std::string missing_gpu(const toolchain::Machine& machine);

/// Queues the disassembly of `binary` and adds it to `product`, if the disassembler is installed.
void add_listing(build::Builder& builder, code::View view, const fs::path& binary,
                 LinkedFiles& product);

}  // namespace fpmatrix::backend
