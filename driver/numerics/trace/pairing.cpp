#include "driver/numerics/trace/pairing.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <deque>

namespace fpmatrix::trace {
namespace {

bool are_same(double x, double y) {
  // Unused lanes of a vector may hold addresses, which look like subnormal numbers.
  const auto is_address = [](double value) { return value > 1e-312 && value < 1e-309; };
  return x == y || (std::isnan(x) && std::isnan(y)) || (is_address(x) && is_address(y));
}

bool has_operand(const Record& record, double value) {
  return std::any_of(record.operands.begin(), record.operands.end(),
                     [&](double operand) { return std::fabs(operand) == std::fabs(value); });
}

/// How sure it is that two operations are the same one of the source.
enum class Likeness { none, likely, same_result, same_operands };

class Pairing {
 public:
  Pairing(const TracedSide& a, const TracedSide& b, const PairingOptions& options)
      : sites_of_a_(a.sites),
        sites_of_b_(b.sites),
        options_(options),
        of_a_(a.sites, a.bytes),
        of_b_(b.sites, b.bytes),
        history_(a.sites),
        is_in_step_(options.is_one_executable) {
    for (const Site& site : a.sites) {
      queues_.resize(std::max<std::size_t>(queues_.size(), site.key + 1));
      executions_.resize(std::max<std::size_t>(executions_.size(), site.counter + 1));
    }
  }

  PairedTraces run() {
    constexpr std::uint64_t operations_between_clock_readings = 1 << 14;
    for (Record a; found_.is_whole && of_a_.next(a);) {
      ++executions_[sites_of_a_[a.site].counter];
      if (!(is_in_step_ && pair_in_step(a))) pair_by_key(a);
      if (++found_.operations % operations_between_clock_readings == 0)
        found_.is_whole = !options_.is_out_of_time();
    }
    // B cannot end while its trace is unread.
    std::uint64_t count = 0;
    for (Record b; found_.is_whole && of_b_.next(b);) {
      if (++count % operations_between_clock_readings == 0)
        found_.is_whole = !options_.is_out_of_time();
    }
    return found_;
  }

 private:
  /// How far B is read ahead of the operation that was last paired. As much is kept behind it.
  static constexpr std::uint64_t reach = 4096;
  /// It covers several vector instructions of one line.
  static constexpr std::size_t most_candidates = 48;
  static constexpr std::size_t most_lookups = 8;

  struct Waiting {
    std::uint64_t position;
    std::size_t times_passed = 0;
  };

  bool pair_in_step(const Record& a) {
    Record b;
    const bool has_more = of_b_.next(b);
    is_in_step_ = has_more && b.site == a.site;
    if (is_in_step_) compare(a, b);
    if (!is_in_step_ && has_more) keep(b);
    return is_in_step_;
  }

  void keep(const Record& b) {
    window_[read_ % window_.size()] = b;
    if (const std::uint32_t key = sites_of_b_[b.site].key; key < queues_.size()) {
      queues_[key].push_back({read_});
      drop_old(queues_[key]);
    }
    ++read_;
  }

  void drop_old(std::deque<Waiting>& queue) const {
    while (!queue.empty() && (queue.front().position + window_.size() <= read_ ||
                              queue.front().times_passed > most_candidates))
      queue.pop_front();
  }

  void pair_by_key(const Record& a) {
    for (Record b; read_ < anchor_ + reach && of_b_.next(b);) keep(b);
    std::deque<Waiting>& queue = queues_[sites_of_a_[a.site].key];
    drop_old(queue);
    Likeness best = Likeness::none;
    std::size_t chosen = 0;
    for (std::size_t k = 0;
         k < std::min(queue.size(), most_candidates) && best != Likeness::same_operands; ++k) {
      const Likeness likeness = likeness_of(a, window_[queue[k].position % window_.size()], k);
      if (likeness > best) std::tie(best, chosen) = std::pair(likeness, k);
    }
    if (best == Likeness::none) {
      ++anchor_;
      history_.add_unpaired(a);
      return;
    }
    anchor_ = queue[chosen].position;
    for (std::size_t k = 0; k < chosen; ++k) ++queue[k].times_passed;
    queue.erase(queue.begin() + static_cast<std::ptrdiff_t>(chosen));
    compare(a, window_[anchor_ % window_.size()]);
  }

  [[nodiscard]] Likeness likeness_of(const Record& a, const Record& b, std::size_t place) const {
    // Looking up the history of every candidate would take most of the time.
    const bool looks_up = found_.first_value && place < most_lookups;
    const bool is_next = place == 0;
    const Site& ours = sites_of_a_[a.site];
    const Site& theirs = sites_of_b_[b.site];
    std::size_t shared = 0;
    std::size_t known = 0;
    std::size_t count = 0;
    for (; count < b.operands.size() && theirs.operands[count].lane_bytes > 0; ++count) {
      const double operand = b.operands[count];
      if (has_operand(a, operand)) {
        ++shared;
      } else if (looks_up && history_.find(operand, a) != nullptr) {
        ++known;
      }
    }
    if (ours.is_decision()) return likeness_of_decisions(a, b, count);
    const bool is_same_kind = ours.kind == theirs.kind;
    if (std::fabs(a.result) == std::fabs(b.result))
      return shared == count || is_next ? Likeness::same_operands : Likeness::same_result;
    if (is_same_kind && known > 0 && shared + known == count) return Likeness::same_operands;
    double scale = std::fabs(a.result);
    for (const double operand : a.operands) {
      if (ours.kind == Kind::add) scale = std::max(scale, std::fabs(operand));
    }
    if (ours.kind == Kind::fused) scale = std::max(scale, std::fabs(a.operands[2]));
    const bool is_single = ours.is_single() || theirs.is_single();
    const double gap = std::fabs(std::fabs(a.result) - std::fabs(b.result));
    // Adding to zero starts a partial sum, which can meet an unrelated one by chance.
    const bool starts_sum =
        theirs.kind == Kind::add && b.operands[0] * b.operands[1] == 0 && known == 0;
    const bool is_near = !starts_sum && gap <= std::max<double>(scale * (is_single ? 1e-5 : 1e-12),
                                                                is_single ? FLT_MIN : DBL_MIN);
    const bool is_far_but_next =
        options_.expects_large_gaps && is_next && is_same_kind && shared > 0;
    return is_near || known > 0 || is_far_but_next ? Likeness::likely : Likeness::none;
  }

  /// Two decisions are paired only if each operand is the same, or is known to have parted.
  [[nodiscard]] Likeness likeness_of_decisions(const Record& a, const Record& b,
                                               std::size_t count) const {
    const auto corresponds = [&](std::size_t ours, std::size_t theirs) {
      const Gap* gap = history_.find(b.operands[theirs], a);
      return are_same(a.operands[ours], b.operands[theirs]) ||
             (gap != nullptr && gap->a == std::fabs(a.operands[ours]));
    };
    const bool is_paired =
        (corresponds(0, 0) && (count == 1 || corresponds(1, 1))) ||
        (sites_of_a_[a.site].kind == Kind::equal && corresponds(0, 1) && corresponds(1, 0));
    return is_paired ? Likeness::same_operands : Likeness::none;
  }

  void compare(const Record& a, Record b) {
    ++found_.paired;
    const Site& site = sites_of_a_[a.site];
    // A compiler may compute a value with the other sign, and make up for that later.
    if (!options_.is_one_executable && !site.is_decision() &&
        std::fabs(a.result) == std::fabs(b.result))
      b.result = a.result;
    const Gap* gap = nullptr;
    if (!are_same(a.result, b.result)) {
      auto& first = site.is_decision() ? found_.first_decision : found_.first_value;
      if (!first) first = {a, b, executions_[site.counter]};
      if (!site.is_decision())
        gap = history_.add(a, b, sites_of_b_[b.site], found_.first_decision.has_value());
    }
    if (!options_.watched || site.is_decision()) return;
    const auto is_printed = [&](double value, double printed) {
      return std::fabs(std::fabs(value) - std::fabs(printed)) <= options_.watched->precision;
    };
    const bool is_of_a = is_printed(a.result, options_.watched->a);
    const bool is_of_b = is_printed(b.result, options_.watched->b);
    if (is_of_a && is_of_b && gap != nullptr) found_.watched_gap = *gap;
    if (is_of_a != is_of_b) found_.one_side_went_on = true;
  }

  const std::vector<Site>& sites_of_a_;
  const std::vector<Site>& sites_of_b_;
  const PairingOptions& options_;
  RecordReader of_a_;
  RecordReader of_b_;
  GapHistory history_;
  bool is_in_step_;
  std::vector<std::uint64_t> executions_;
  std::vector<Record> window_ = std::vector<Record>(2 * reach);  ///< B's latest operations.
  std::vector<std::deque<Waiting>> queues_;  ///< Those of them that are not paired yet, by key.
  std::uint64_t read_ = 0;
  std::uint64_t anchor_ = 0;
  PairedTraces found_;
};

}  // namespace

PairedTraces pair_traces(const TracedSide& a, const TracedSide& b, const PairingOptions& options) {
  return Pairing(a, b, options).run();
}

}  // namespace fpmatrix::trace
