#include <algorithm>
#include <atomic>
#include <cmath>

#include "driver/numerics/verdict/candidates.hpp"
#include "host_ref/linear/replay.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace fpmatrix::verdict {
namespace {

using linear::Loop;
using Terms = Loop::Terms;
using TermForms = std::vector<Terms>;

/// Replays loops on a sample of the outputs, small enough to take a fraction of a second.
class Replayer {
 public:
  explicit Replayer(const ResultUnderTest& tested)
      : tested_(tested),
        product_(tested.reference.product),
        outputs_(spread_outputs(product_.outputs(),
                                std::max<std::size_t>(64, (1 << 22) / product_.depth))) {}

  /// Returns whether some form matches every sampled output. The real and imaginary parts may use
  /// different forms, because a compiler may fuse them differently.
  [[nodiscard]] bool reproduces(const TermForms& forms, Loop::Width width, int lanes = 1) const {
    for (int part = 0; part < product_.parts(); ++part) {
      const auto fits = [&](Terms form) { return misses({form, width, lanes}, part, 1) == 0; };
      if (std::none_of(forms.begin(), forms.end(), fits)) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t outputs() const { return outputs_.size(); }

  /// Counts the outputs that the loop does not reproduce, up to `enough`. Most loops fail at once,
  /// so the first few outputs are checked before any thread starts.
  [[nodiscard]] int misses(const Loop& loop, int part, int enough) const {
    std::atomic<int> count = 0;
    const auto check = [&](std::size_t k) {
      if (count >= enough || product_.place_of(outputs_[k]).part != part) return;
      check_interrupt();
      if (!gives(loop, outputs_[k])) ++count;
    };
    const std::size_t alone = std::min<std::size_t>(outputs_.size(), 16);
    for (std::size_t k = 0; k < alone; ++k) check(k);
    if (count >= enough) return enough;
    parallel_for(outputs_.size() - alone, tested_.reference.jobs,
                 [&](std::size_t k) { check(alone + k); });
    return std::min<int>(count, enough);
  }

  [[nodiscard]] std::string claim(std::string_view loop, int lanes = 1) const {
    const std::size_t all = product_.outputs();
    return fmt::format("{}{} gives the same {} for {}", loop,
                       lanes > 1 ? fmt::format(" in {} lanes", lanes) : "",
                       tested_.result.digits.is_lossy() ? "digits" : "bits",
                       outputs_.size() < all ? fmt::format("all {} outputs tried", outputs_.size())
                       : all > 1             ? fmt::format("all {} outputs", all)
                                             : "the one output");
  }

 private:
  [[nodiscard]] bool gives(const Loop& loop, std::size_t output) const {
    const bool floats = tested_.precision.significand_bits == 24;
    const double bits =
        replay(product_, output, floats ? linear::Scalar::f32 : linear::Scalar::f64, loop);
    const double value = tested_.value(output);
    return bits == value || (std::isnan(bits) && std::isnan(value)) ||
           std::abs(bits - value) <= tested_.gap(output).slack;
  }

  const ResultUnderTest& tested_;
  const linear::Product& product_;
  OutputIndices outputs_;
};

}  // namespace

void add_arithmetic_hypotheses(const ResultUnderTest& tested, Verdict& verdict) {
  if (tested.precision.significand_bits < 24 || tested.independent == 0) return;
  const linear::Product& product = tested.reference.product;
  const Replayer replayer(tested);
  const bool lossy = tested.result.digits.is_lossy();
  // Short text hides the last bits, and so most loops would match it.
  if (lossy && replayer.misses({}, 0, 4) < 4) return;
  // With few outputs, some number of lanes would match by chance.
  const bool few = tested.independent < 8;
  std::vector<int> lane_counts = {1};
  for (int lanes = 2; !few && lanes <= 64 && 2U * lanes <= product.depth; lanes *= 2) {
    lane_counts.push_back(lanes);
  }
  for (const int lanes : lane_counts) {
    if (!replayer.reproduces({Terms::separate}, Loop::Width::working, lanes)) continue;
    verdict.notes.push_back(replayer.claim("A plain loop", lanes) + ".");
    return;
  }
  const auto test = [&](const char* id, const char* loop, const TermForms& forms, Loop::Width width,
                        int lanes = 1) {
    if (!replayer.reproduces(forms, width, lanes)) return false;
    verdict.hypotheses.push_back({id, replayer.claim(loop, lanes), !lossy, replayer.outputs()});
    return true;
  };
  TermForms fused = {Terms::chained};
  if (product.parts() == 2)
    append(fused, {Terms::chained_back, Terms::first_fused, Terms::second_fused});
  for (const int lanes : lane_counts) {
    if (product.is_sum()) break;
    if (test("fma", "a loop with fused multiply-add", fused, Loop::Width::working, lanes)) break;
  }
  const TermForms either = {Terms::wide, Terms::separate};
  if (tested.precision.significand_bits == 24) {
    test("double-accumulator", "a loop with a double accumulator", either, Loop::Width::f64);
  }
  test("x87-accumulator", "a loop with an 80-bit accumulator", either, Loop::Width::x87);
  test("x87-temporaries", "a loop that does each step in 80 bits and stores the sum", {Terms::x87},
       Loop::Width::working);
  if (few && !verdict.hypotheses.empty()) {
    verdict.notes.emplace_back("With so few outputs, another order could give the same by chance.");
  }
}

}  // namespace fpmatrix::verdict
