#pragma once

#include "driver/subject/backend/backend.hpp"

namespace fpmatrix::backend {

/// `compiler FLAGS SOURCE -o OUTPUT`, with the kernel API on the include path and headers tracked.
build::Step compile_step(const toolchain::Compiler& compiler, const Strings& flags,
                         const fs::path& source, std::string name);

/// `compiler LINK-FLAGS COMPILED MORE -o OUTPUT`.
build::Step link_step(const plan::Configuration& configuration,
                      const std::vector<fs::path>& compiled, const Strings& more);

/// Why this CPU cannot run the configuration, or nothing.
std::string missing_cpu_feature(const toolchain::Machine& machine,
                                const plan::Configuration& configuration);

/// The architecture to build for, as in sm_90; with no GPU known, one that toolkits 11 to 13 all
/// have.
inline int native_sm(const toolchain::Machine& machine) {
  if (machine.target_sm != 0) return machine.target_sm;
  return machine.gpu ? machine.gpu->architecture : 80;
}

/// Why this machine cannot run a cubin that is made for native_sm, or nothing.
std::string missing_gpu(const toolchain::Machine& machine);

/// Adds the view to the product, if its disassembler is installed.
void add_listing(build::Builder& builder, code::View view, const fs::path& binary,
                 LinkedFiles& product);

}  // namespace fpmatrix::backend
