#include "driver/numerics/trace/gap_history.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fpmatrix::trace {
namespace {

std::size_t hash_of(double value) {
  return std::bit_cast<std::uint64_t>(std::fabs(value)) * 0x9e3779b97f4a7c15 >> 40;
}

template <class Values>
bool has_magnitude(const Values& values, double magnitude) {
  return std::any_of(values.begin(), values.end(),
                     [&](double value) { return std::fabs(value) == magnitude; });
}

}  // namespace

const Gap* GapHistory::find(double of_b, const Record& a) const {
  const Gap& gap = slots_[hash_of(of_b) % slots_.size()].gap;
  if (gap.steps == 0 || gap.b != std::fabs(of_b) ||
      (has_magnitude(a.operands, gap.b) && !has_magnitude(a.operands, gap.a)))
    return nullptr;
  return has_magnitude(a.operands, gap.a) || has_magnitude(unpaired_operands_, gap.a) ? &gap
                                                                                      : nullptr;
}

void GapHistory::add_unpaired(const Record& a) {
  for (const int k : {0, 1})
    unpaired_operands_[unpaired_count_++ % unpaired_operands_.size()] = a.operands[k];
}

const Gap* GapHistory::largest_cause(const Record& a, const Record& b, Kind kind) const {
  const Gap* cause = nullptr;
  double largest = -1;
  for (std::size_t k = 0; k < (kind == Kind::fused ? 3 : 2); ++k) {
    const Gap* gap = find(b.operands[k], a);
    if (gap == nullptr) continue;
    // A sum passes absolute gaps on, and the other operations relative ones.
    double share = std::exp2(gap->size);
    if (kind <= Kind::fused) share *= std::max(gap->a, gap->b);
    if (kind == Kind::fused && k < 2) share *= std::fabs(b.operands[1 - k]);
    if (share > largest) std::tie(cause, largest) = std::pair(gap, share);
  }
  return cause;
}

/// Adds growth to the site's line. A gap that shrinks takes the growth back, from the line that
/// grew last, so that a value which passes near zero leaves no mark.
void GapHistory::credit(Gap& gap, std::uint32_t site, float bits) const {
  auto& [last, other] = gap.by_line;
  if (bits < 0) {
    other.bits = std::max(0.0F, other.bits + std::min(0.0F, last.bits + bits));
    last.bits = std::max(0.0F, last.bits + bits);
    gap.largest_step.bits = std::min(gap.largest_step.bits, gap.total());
    gap.inherited = std::min(gap.inherited, gap.total());
    return;
  }
  if (bits > gap.largest_step.bits) gap.largest_step = {site, bits};
  if (sites_[last.site].line != sites_[site].line) {
    if (sites_[other.site].line == sites_[site].line || last.bits > other.bits)
      std::swap(last, other);
    if (sites_[last.site].line != sites_[site].line) last = {site, 0};
  }
  last = {site, last.bits + bits};
}

const Gap* GapHistory::add(const Record& a, const Record& b, const Site& site_of_b,
                           bool is_after_flip) {
  const double relative =
      std::fabs(a.result - b.result) / std::max(std::fabs(a.result), std::fabs(b.result));
  if (!std::isfinite(relative) || relative == 0) return nullptr;
  const float one_rounding = site_of_b.is_single() ? -24 : -53;
  const Gap* cause = largest_cause(a, b, site_of_b.kind);
  Gap gap = cause != nullptr ? *cause : Gap{.size = one_rounding, .one_rounding = one_rounding};
  gap.one_rounding = std::max(gap.one_rounding, one_rounding);
  const float before = std::max(gap.size, gap.one_rounding);
  gap.a = std::fabs(a.result);
  gap.b = std::fabs(b.result);
  gap.size = std::max(gap.one_rounding, static_cast<float>(std::log2(relative)));
  ++gap.steps;
  // An operand that differs for no known reason may be what made the gap grow.
  const auto unknown = std::find_if(b.operands.begin(), b.operands.end(), [&](double operand) {
    return !has_magnitude(a.operands, std::fabs(operand)) &&
           !has_magnitude(unpaired_operands_, std::fabs(operand)) && find(operand, a) == nullptr;
  });
  constexpr float least_jump = 10;
  if (unknown != b.operands.end() && gap.size - before > least_jump) {
    gap.inherited += gap.size - before;
    gap.is_from_decision = is_after_flip && !slots_[hash_of(*unknown) % slots_.size()].was_replaced;
  } else {
    credit(gap, a.site, gap.size - before);
  }
  Slot& slot = slots_[hash_of(gap.b) % slots_.size()];
  slot = {gap, slot.gap.steps > 0};
  return &slot.gap;
}

std::optional<Pattern> pattern_of(const Gap& gap, const std::vector<Site>& sites_of_a) {
  constexpr float least_growth = 4;
  const float total = gap.total();
  if (total < least_growth) return Pattern::drift;
  if (gap.inherited > total / 2)
    return gap.is_from_decision ? std::optional(Pattern::decision) : std::nullopt;
  if (gap.largest_step.bits >= std::max(least_growth, total / 2)) {
    return sites_of_a[gap.largest_step.site].kind <= Kind::fused ? Pattern::cancellation
                                                                 : Pattern::amplification;
  }
  // Roundings that add up grow no faster than a small power of the number of steps.
  constexpr std::uint32_t fewest_steps_of_chaos = 20;
  if (total <= 2 * std::log2(gap.steps)) return Pattern::drift;
  return gap.steps >= fewest_steps_of_chaos ? Pattern::chaos : Pattern::amplification;
}

}  // namespace fpmatrix::trace
