#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driver/code/listing.hpp"
#include "support/architecture.hpp"
#include "support/text.hpp"

namespace fpmatrix::code {

inline View view_of(Architecture architecture) {
  return architecture == Architecture::x86 ? View::x86 : View::aarch64;
}

/// Returns the command that disassembles an object or a cubin for parse_listing. Returns nothing if
/// the disassembler is not installed, and for PTX and AMDGPU code, which are already text.
std::optional<Strings> disassembly_command(View view, const fs::path& binary);

Listing parse_listing(View view, std::string_view text);

/// Returns the function's instructions, then those of each function in the listing that it reaches.
Instructions with_callees(const Listing& listing, const std::string& symbol);

/// Shrinks a listing for storage by removing what parse_listing ignores, such as debug sections.
std::string compact_listing(View view, std::string_view text);

/// Classifies SASS instructions with the help of the PTX that they were compiled from. Sets
/// `internal` on parts of a division or a library routine, and `late_fused` on FMAs that ptxas
/// made.
void settle_with_ptx(const Instructions& ptx, Instructions& sass);

/// Returns the FMAs that ptxas made where the PTX has none. Each carries its source lines.
Instructions late_fusions(const Instructions& ptx, Instructions sass);

/// Returns whether a symbol is a routine of libm, libmvec or the compiler's complex arithmetic.
bool is_math_routine(std::string_view symbol);

}  // namespace fpmatrix::code
