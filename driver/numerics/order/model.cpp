#include "driver/numerics/order/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace fpmatrix::order {
namespace {

std::string fusion_words(const SumOrder& order) {
  const int fused = order.fused_products();
  return fused == 0 ? "no product fused"
                    : fmt::format("{} of {} products fused", fused, order.tree.terms);
}

bool keeps_extra_bits(const SumOrder& order) {
  const auto whole = std::count(order.unrounded.begin(), order.unrounded.end(), true);
  return whole > order.fused_products() ||
         std::any_of(order.kept_bits.begin(), order.kept_bits.end(),
                     [&](int bits) { return bits > order.data_bits; });
}

std::string width_words(const SumOrder& order) {
  if (order.widest_bits() == order.data_bits) return fmt::format("{}-bit sums", order.data_bits);
  if (!keeps_extra_bits(order)) {
    return fmt::format("each result rounded to {} bits, then to {}", order.widest_bits(),
                       order.data_bits);
  }
  const auto wide = std::count_if(order.kept_bits.begin(), order.kept_bits.end(),
                                  [&](int bits) { return bits > order.data_bits; });
  return fmt::format("{}-bit arithmetic, with {} of {} sums left unrounded", order.widest_bits(),
                     wide, order.tree.sums.size());
}

std::string input_words(const SumOrder& order) {
  const InputFormat* format = order.arithmetic.inputs;
  return format == nullptr ? "whole inputs" : "inputs cut to " + format->name;
}

std::string tree_words(const SumOrder& order) {
  return in_words(order.tree);
}

std::string width_mechanism(const SumOrder& with, const SumOrder& without) {
  const SumOrder& wider = without.widest_bits() > with.widest_bits() ? without : with;
  if (wider.widest_bits() < 64) return "precision";
  return keeps_extra_bits(with) || keeps_extra_bits(without) ? "excess-precision"
                                                             : "double-rounding";
}

/// Returns whether the feature affects the two models differently. If it changes both, and they
/// already differ without it, only a different input format counts.
bool feature_differs(const Model& with, const Model& without, Features feature) {
  const auto at = static_cast<std::size_t>(feature);
  if (feature == Features::tree || with.digests[at - 1] == without.digests[at - 1]) {
    return with.digests[at] != without.digests[at];
  }
  const auto acts = [&](const Model& model) { return model.digests[at] != model.digests[at - 1]; };
  // Products of narrowed inputs are exact, so fusion cannot be observed there. They count as fused,
  // so that this is not reported as a difference.
  const auto fuses = [](const Model& model) {
    return model.orders[0].fused_products() > 0 || model.orders[0].arithmetic.inputs != nullptr;
  };
  if (feature == Features::fusion && fuses(with) && fuses(without)) return false;
  return acts(with) != acts(without) ||
         (feature == Features::narrowed_inputs &&
          with.orders[0].arithmetic.inputs != without.orders[0].arithmetic.inputs);
}

/// Describes the first pair of orders, one from each model, whose descriptions differ.
std::pair<std::string, std::string> contrast(const Model& with, const Model& without,
                                             std::string (*words)(const SumOrder&)) {
  for (const SumOrder& ours : with.orders) {
    for (const SumOrder& theirs : without.orders) {
      if (words(ours) != words(theirs)) return {words(ours), words(theirs)};
    }
  }
  return {words(with.orders[0]), "another arrangement of that kind"};
}

}  // namespace

std::string rounding_in_words(const SumOrder& order) {
  Strings parts;
  if (order.arithmetic.inputs != nullptr) parts.push_back(input_words(order));
  if (order.fused_products() > 0) parts.push_back(fusion_words(order));
  if (order.widest_bits() > order.data_bits) parts.push_back(width_words(order));
  if (std::any_of(order.tree.sums.begin(), order.tree.sums.end(),
                  [](const std::vector<int>& sum) { return sum.size() > 2; })) {
    parts.push_back("terms added at once are truncated, with " +
                    counted(order.arithmetic.guard_bits, "guard bit"));
  }
  return parts.empty() ? "each operation rounded once" : join(parts, "; ");
}

std::string in_words(const Model& model) {
  const SumOrder& first = model.orders.at(0);
  const std::size_t others = model.orders.size() - 1;
  return fmt::format(
      "{}; {}{}", in_words(first.tree), rounding_in_words(first),
      others == 0 ? "" : fmt::format(" ({} for other elements)", counted(others, "more order")));
}

std::vector<OrderDifference> differences(const Model& with, const Model& without) {
  std::vector<OrderDifference> found;
  const auto test = [&](Features feature, std::string mechanism,
                        std::string (*words)(const SumOrder&)) {
    if (!feature_differs(with, without, feature)) return;
    const auto [ours, theirs] = contrast(with, without, words);
    found.push_back(
        {std::move(mechanism), fmt::format("{}, against {}; replaying both gives their bits on {}",
                                           ours, theirs, counted(with.inputs, "input"))});
  };
  test(Features::narrowed_inputs, "reduced-precision-input", input_words);
  test(Features::tree, "summation-order", tree_words);
  test(Features::fusion, "fma-contraction", fusion_words);
  test(Features::width, width_mechanism(with.orders[0], without.orders[0]), width_words);
  return found;
}

}  // namespace fpmatrix::order
