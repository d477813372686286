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

/// Evaluates each item, doubling the working precision until both ends of every output's error
/// interval round to the same number. `inputs` holds the input arrays, concatenated.
ExactResult evaluate(const Problem& problem, ReferenceKernel::Run run, const Format& format,
                     const std::vector<long double>& inputs);

}  // namespace fpmatrix::host_ref
