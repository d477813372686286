#pragma once

#include "driver/toolchain/compiler.hpp"

namespace fpmatrix::toolchain {

/// If the CUDA compiler's headers refuse `host` as too new, gives it an older host compiler that is
/// installed. If there is none, it sets the compiler's `problem`.
void choose_host_compiler(Compiler& cuda, const fs::path& host);

}  // namespace fpmatrix::toolchain
