#pragma once

#include "driver/backend/backend.hpp"

namespace fpmatrix::backend {

/// `compiler FLAGS SOURCE -o OUTPUT`, with the kernel API on the include path and headers tracked.
build::Step compile_step(const probe::Compiler& compiler, const Strings& flags,
                         const fs::path& source, std::string name);

/// Adds the view to the product, if its disassembler is installed.
void add_listing(build::Builder& builder, code::View view, const fs::path& binary,
                 Product& product);

}  // namespace fpmatrix::backend
