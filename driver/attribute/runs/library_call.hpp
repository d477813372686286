#pragma once

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "driver/attribute/program/explanation.hpp"
#include "driver/experiment/runs/maths_table.hpp"

namespace fpmatrix::explain {

/// Describes a call to which two sides give these results.
inline LibraryCall library_call(const maths_calls::Call& call, double first, double second) {
  const auto text = [&](double value) {
    return call.is_single ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
  };
  LibraryCall described{.function = experiment::name_of(call),
                        .results = {text(first), text(second)}};
  described.ulps = std::fabs(first - second) / std::max(std::fabs(first), std::fabs(second)) /
                   (call.is_single ? FLT_EPSILON : DBL_EPSILON);
  for (int k = 0; k < (call.is_binary() ? 2 : 1); ++k)
    described.arguments.push_back(text(call.arguments[k]));
  if (const auto correct = experiment::correctly_rounded(call))
    described.correctly_rounded = text(*correct);
  return described;
}

}  // namespace fpmatrix::explain
