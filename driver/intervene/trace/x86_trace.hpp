#pragma once

#include "driver/intervene/assembly/statements.hpp"
#include "driver/numerics/trace/records.hpp"

namespace fpmatrix::assembly {

/// The environment variable that names the pipe to which kernels/runners/trace.c writes.
inline const std::string trace_variable = "FPMATRIX_TRACE";
/// Each traced instruction gets a local symbol, made of this prefix and its id.
inline const std::string trace_symbol = "fpm_traced_";

struct TracedInstruction {
  trace::Site site;
  code::SourceLine source;  ///< The innermost line, which may be in a library's header.
  int column = 0;
  std::size_t block = 0;  ///< It is equal for instructions that have no jump between them.
  std::string name;       ///< For a function or a conversion, its name.
};

/// Makes each floating-point instruction record its operands and its result. It appends the
/// instructions to `traced`, in which their positions are their ids.
std::string with_tracing(std::string_view assembly, std::vector<TracedInstruction>& traced);

}  // namespace fpmatrix::assembly
