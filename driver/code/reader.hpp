#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driver/code/listing.hpp"
#include "driver/support/files.hpp"
#include "driver/support/text.hpp"

namespace fpmatrix::code {

/// The command that prints an object (x86) or a cubin (sass) for parse_listing, or nothing if the
/// disassembler is not installed. PTX is text already.
std::optional<Strings> disassembly_command(View view, const fs::path& binary);

Listing parse_listing(View view, std::string_view text);

/// The function's instructions, then those of each function in the listing that it reaches.
Instructions with_callees(const Listing& listing, const std::string& symbol);

}  // namespace fpmatrix::code
