#pragma once

#include <fpmatrix/exact.hpp>
#include <set>
#include <string>
#include <vector>

#include "host_ref/format.hpp"
#include "host_ref/reference_data.hpp"

namespace fpmatrix::host_ref {

constexpr long max_working_bits = 192 << 9;

struct ExactResult {
  std::vector<ExactElement> elements;
  std::vector<ItemReads> reads;
  long working_bits = 0;  ///< The most that any item needed.
  std::set<std::string> uses;
};

/// Evaluates each item again with twice the bits, until both ends of every output's error interval
/// round to the same number. `inputs` are the arrays end to end.
ExactResult evaluate(const Problem& problem, ReferenceKernel::Run run, const Format& format,
                     const std::vector<long double>& inputs);

}  // namespace fpmatrix::host_ref
