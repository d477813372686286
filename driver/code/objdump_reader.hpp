#pragma once

#include <string_view>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

/// Reads objdump's listing of x86 or AArch64 code.
Listing parse_objdump(std::string_view text);

}  // namespace fpmatrix::code
