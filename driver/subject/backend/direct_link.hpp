#pragma once

#include "driver/build/builder.hpp"

namespace fpmatrix::backend {

/// The link step with the linker called directly, on the line that the compiler says it would use.
/// Starting a compiler costs more than linking a kernel. The step itself if that line is unclear.
build::Step linked_directly(const build::Step& by_compiler);

}  // namespace fpmatrix::backend
