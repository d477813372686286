#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

/// Returns a digest of the floating-point operations and the dataflow between them. It ignores
/// registers, scheduling, stack traffic, commuted operands and copies of an independent loop body.
/// Different digests do not prove different results: unrolling a sum changes the digest, for
/// example. `code` holds whole functions or a result of on_lines.
std::uint64_t signature(const Instructions& code);

/// Returns the instructions that belong to one of the lines, at any depth of inlining. `code` must
/// hold whole functions. In the signature of the result, other lines count only as inputs.
Instructions on_lines(const Instructions& code, const std::vector<SourceLine>& lines);

/// Sets `literals` and `shapes` on instructions that are not yet traced. `part_of` groups the
/// instructions, and a shape follows operands only within its group. Group 0 is skipped.
void trace_parts(Instructions& code, const std::function<int(const Instruction&)>& part_of);

}  // namespace fpmatrix::code
