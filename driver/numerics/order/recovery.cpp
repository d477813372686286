#include "driver/numerics/order/recovery.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/digest.hpp"
#include "support/text.hpp"

namespace fpmatrix::order {
namespace {

constexpr std::size_t most_orders = 8;

}  // namespace

Recovery::Recovery(const Target& target, const std::vector<std::vector<double>>& inputs,
                   std::vector<double> results, std::vector<int> outputs)
    : target_(target),
      inputs_(inputs),
      results_(std::move(results)),
      outputs_(std::move(outputs)),
      order_of_(outputs_.size(), -1),
      model_{.outputs = static_cast<int>(outputs_.size()),
             .inputs = static_cast<int>(inputs.size())},
      search_(target.terms()) {
  watch_next_output();
}

void Recovery::give_up(std::string reason) {
  model_.trouble = std::move(reason);
  watched_ = -1;
}

void Recovery::watch_next_output() {
  watched_ = -1;
  if (model_.is_complete()) return digest_replays();
  if (model_.orders.size() == most_orders) {
    return give_up(fmt::format("its elements have more than {} different orders", most_orders));
  }
  for (std::size_t k = 0; k < outputs_.size() && watched_ < 0; ++k) {
    if (order_of_[k] < 0 && target_.can_probe(outputs_[k])) watched_ = outputs_[k];
  }
  if (watched_ < 0) return give_up("the diagonal of a Gram matrix cannot be probed");
  search_ = TreeSearch(target_.terms());
  tree_.reset();
  if (target_.terms() == 1) fit(read_roundings(target_, search_.tree(), {}));
}

Trials Recovery::trials() const {
  return tree_ ? rounding_trials(target_, watched_, *tree_)
               : masks_.trials(target_, watched_, search_.questions());
}

void Recovery::take(std::span<const double> results) {
  if (tree_) {
    fit(read_roundings(target_, *tree_, results));
  } else {
    take_sizes(results);
  }
}

void Recovery::take_sizes(std::span<const double> results) {
  std::vector<int> sizes;
  for (const double result : results) sizes.push_back(masks_.joint_size(target_, result));
  if (contains(sizes, 0) && masks_.huge == wide_masks.huge) {
    masks_ = half_masks;
  } else if (!search_.answer(sizes)) {
    give_up("no tree of additions gives its results on the crafted inputs");
  } else if (search_.questions().empty()) {
    tree_ = search_.tree();
  }
}

bool Recovery::reproduces(const SumOrder& order, int output) const {
  const long stride = target_.operands.result_count();
  for (std::size_t k = 0; k < inputs_.size(); ++k) {
    const double replayed = replay(order, target_.factors(inputs_[k], output));
    const double seen = results_[k * stride + output];
    if (replayed != seen && !(std::isnan(replayed) && std::isnan(seen))) return false;
  }
  return true;
}

/// Adds the order to the model. Of the arithmetics that reproduce the watched output, it chooses
/// the first that reproduces the most other outputs.
void Recovery::fit(SumOrder order) {
  const std::vector<Arithmetic> candidates = candidate_arithmetics(order);
  std::vector<std::size_t> best;
  Arithmetic chosen = candidates.front();
  for (const Arithmetic& arithmetic : candidates) {
    order.arithmetic = arithmetic;
    if (model_.reproduced + std::ssize(best) == model_.outputs) break;
    if (!reproduces(order, watched_)) continue;
    std::vector<std::size_t> matched;
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      if (order_of_[k] < 0 && reproduces(order, outputs_[k])) matched.push_back(k);
    }
    if (matched.size() <= best.size()) continue;
    best = std::move(matched);
    chosen = arithmetic;
  }
  order.arithmetic = chosen;
  for (const std::size_t k : best) order_of_[k] = static_cast<int>(model_.orders.size());
  model_.reproduced += static_cast<int>(best.size());
  model_.orders.push_back(std::move(order));
  if (best.empty()) return give_up("replaying the tree does not give its bits");
  watch_next_output();
}

void Recovery::digest_replays() {
  std::array<Digest, 4> digests;
  for (std::size_t k = 0; k < outputs_.size(); ++k) {
    const std::vector<TermFactors> terms = target_.factors(target_.inputs, outputs_[k]);
    for (std::size_t level = 0; level < digests.size(); ++level) {
      const double value = replay(model_.orders[order_of_[k]], terms, static_cast<Features>(level));
      digests[level].add(std::isnan(value) ? "nan" : fmt::format("{:a}", value + 0.0));
      model_.digests[level] = digests[level].value();
    }
  }
}

}  // namespace fpmatrix::order
