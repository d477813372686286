#pragma once

#include <optional>
#include <span>

#include "driver/intervene/assembly/statements.hpp"
#include "driver/numerics/trace/records.hpp"

namespace fpmatrix::assembly {

/// What a trace records of one instruction, and where those values are.
struct TracedOperands {
  trace::Site site;
  code::Words operands;  ///< In the order of trace::Site::operands.
  std::string_view result;
  std::string name;  ///< For a function or a conversion, its name.
};

/// Describes the first of the statements. The rest show how a comparison's flags are used. Returns
/// nothing for an instruction that is not traced: x87, masked, horizontal, or not arithmetic.
std::optional<TracedOperands> traced_operands(std::span<const Statement> statements);

}  // namespace fpmatrix::assembly
