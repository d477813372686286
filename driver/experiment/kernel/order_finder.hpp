#pragma once

#include <memory>
#include <vector>

#include "driver/numerics/order/model.hpp"
#include "driver/subject/kernel/jobs.hpp"

namespace fpmatrix::experiment {

/// A request for the summation order of one case in one binary. The case must be a standard routine
/// in float or double.
struct OrderQuery {
  kernel::Job job;
  std::vector<int> outputs;  ///< Indices into the result, not counting decisions. Empty means all.

  std::shared_ptr<const order::Model> model;  ///< The answer. It is null if `varies`.
  bool varies = false;                        ///< Runs on equal inputs gave different bits.
};

/// Answers the queries by running the binaries on crafted inputs. Binaries that agree on all check
/// inputs share one search.
void find_orders(std::vector<OrderQuery>& queries, const kernel::JobRunner& runner,
                 int random_inputs);

}  // namespace fpmatrix::experiment
