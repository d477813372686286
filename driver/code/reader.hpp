#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driver/code/listing.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::code {

/// The command that prints an object (x86) or a cubin (sass) for parse_listing, or nothing if the
/// disassembler is not installed. PTX is text already.
std::optional<Strings> disassembly_command(View view, const fs::path& binary);

Listing parse_listing(View view, std::string_view text);

/// The function's instructions, then those of each function in the listing that it reaches.
Instructions with_callees(const Listing& listing, const std::string& symbol);

/// The text without what parse_listing ignores, such as the dump of debug sections: for storing.
std::string compact_listing(View view, std::string_view text);

/// Uses the PTX that the SASS was made from to settle what each SASS instruction is: part of a
/// division or a library routine (`internal`), or a fusion that ptxas made (`late_fused`).
void settle_with_ptx(const Instructions& ptx, Instructions& sass);

/// The FMAs that ptxas made where the PTX has none. Each carries its source lines.
Instructions late_fusions(const Instructions& ptx, Instructions sass);

/// Whether a symbol is a routine of libm, libmvec or the compiler's complex arithmetic.
bool is_math_routine(std::string_view symbol);

}  // namespace fpmatrix::code
