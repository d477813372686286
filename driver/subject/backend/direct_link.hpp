#pragma once

#include "driver/build/builder.hpp"

namespace fpmatrix::backend {

/// Returns a link step that calls the linker directly, with the arguments that the compiler would
/// pass. Starting a compiler costs more than linking a kernel. Returns the step unchanged if the
/// direct command cannot be worked out.
build::Step linked_directly(const build::Step& by_compiler);

}  // namespace fpmatrix::backend
