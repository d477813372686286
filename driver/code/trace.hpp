#pragma once

#include <map>
#include <vector>

#include "driver/code/machine.hpp"

namespace fpmatrix::code {

/// What a phi word stands for, path by path. Phis of one block list the paths in the same order.
struct Incoming {
  TermIds forward;
  TermIds backward;  ///< Around a loop.
};

/// A function, executed symbolically: each instruction once, for all paths and all trips.
struct Trace {
  Terms terms;
  std::vector<Result> results;
  std::vector<Store> stores;  ///< Without those that their block overwrites.
  std::map<TermId, Incoming> phis;
};

Trace trace_function(Function function);

/// Splits what with_callees joined.
std::vector<Function> functions_of(const Instructions& code);

}  // namespace fpmatrix::code
