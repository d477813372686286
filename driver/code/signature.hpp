#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

/// A digest of the floating-point operations and of which result feeds which. It is blind to
/// registers, scheduling, stack traffic, commuted operands and copies of an independent loop body.
/// Digests that differ do not prove that the results do: unrolling a sum changes it, for one.
/// Takes whole functions, or what on_lines left of them.
std::uint64_t signature(const Instructions& code);

/// The instructions that belong to one of the lines, at any depth of inlining. Takes whole
/// functions. In the signature of the result, other lines count only as sources of values.
Instructions on_lines(const Instructions& code, const std::vector<SourceLine>& lines);

/// Sets `literals` and `shapes`, unless they are set. A shape reaches back through the
/// instructions of the same part; part 0 is not wanted.
void trace_parts(Instructions& code, const std::function<int(const Instruction&)>& part_of);

}  // namespace fpmatrix::code
