#pragma once

#include <optional>

#include "driver/numerics/order/model.hpp"
#include "driver/numerics/order/tree_search.hpp"

namespace fpmatrix::order {

/// Recovers a model from runs on crafted inputs. It runs nothing itself: the caller runs
/// `trials()`, passes output number `watched()` of each run to `take`, and repeats until
/// `is_done()`.
class Recovery {
 public:
  /// `inputs` come from check_inputs, and `results` holds every output for each of them. `target`
  /// and `inputs` must outlive this object.
  Recovery(const Target& target, const std::vector<std::vector<double>>& inputs,
           std::vector<double> results, std::vector<int> outputs);

  [[nodiscard]] bool is_done() const { return watched_ < 0; }
  [[nodiscard]] int watched() const { return watched_; }
  [[nodiscard]] Trials trials() const;
  void take(std::span<const double> results);
  void give_up(std::string reason);

  [[nodiscard]] const Model& model() const { return model_; }

 private:
  void watch_next_output();
  void take_sizes(std::span<const double> results);
  void fit(SumOrder order);
  [[nodiscard]] bool reproduces(const SumOrder& order, int output) const;
  void digest_replays();

  const Target& target_;
  const std::vector<std::vector<double>>& inputs_;
  std::vector<double> results_;
  std::vector<int> outputs_;
  /// For each of `outputs_`, the index of the order that reproduces it, or -1 if none does yet.
  std::vector<int> order_of_;
  Model model_;
  int watched_ = -1;
  Masks masks_ = wide_masks;
  TreeSearch search_;
  std::optional<Tree> tree_;
};

}  // namespace fpmatrix::order
