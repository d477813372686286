#pragma once

#include "driver/plan/configuration.hpp"

namespace fpmatrix::plan {

/// Returns a few of the candidates, so that with the `planned` ones they have every pair of values
/// that some candidate has. The compiler counts as an axis.
std::vector<Configuration> covering_pairs(const std::vector<Configuration>& candidates,
                                          const std::vector<Configuration>& planned);

}  // namespace fpmatrix::plan
