#pragma once

#include <string_view>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

/// Reads the assembly that clang writes for an AMD GPU.
Listing parse_amdgpu(std::string_view text);

}  // namespace fpmatrix::code
