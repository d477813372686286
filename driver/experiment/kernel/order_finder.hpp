#pragma once

#include <memory>
#include <vector>

#include "driver/numerics/order/model.hpp"
#include "driver/subject/kernel/jobs.hpp"

namespace fpmatrix::experiment {

/// How one binary adds up one case, which must be a standard routine in float or double.
struct OrderQuery {
  kernel::Job job;
  std::vector<int> outputs;  ///< Of the routine's result, decisions apart. Empty: all.

  std::shared_ptr<const order::Model> model;  ///< The answer, unless it varies.
  bool varies = false;                        ///< Runs on equal inputs gave different bits.
};

/// Runs the binaries on crafted inputs. Those that agree on all the check inputs share one search.
void find_orders(std::vector<OrderQuery>& queries, const kernel::JobRunner& runner,
                 int random_inputs);

}  // namespace fpmatrix::experiment
