#pragma once

#include <map>
#include <vector>

#include "driver/code/machine.hpp"

namespace fpmatrix::code {

/// The values that reach a phi word, one for each path. All phis of a block list the paths in the
/// same order.
struct Incoming {
  TermIds forward;
  TermIds backward;  ///< The paths around a loop.
};

/// The result of executing a function symbolically. Each instruction is executed once, and its
/// result covers all paths and loop iterations.
struct Trace {
  Terms terms;
  std::vector<Result> results;
  std::vector<Store> stores;  ///< Omits stores that are overwritten later in their block.
  std::map<TermId, Incoming> phis;
};

inline bool is_traceable(View view) {
  return view != View::aarch64 && view != View::amdgpu;
}

/// The trace is empty unless the function's view is traceable.
Trace trace_function(Function function);

/// Splits a result of with_callees into its functions.
std::vector<Function> functions_of(const Instructions& code);

}  // namespace fpmatrix::code
