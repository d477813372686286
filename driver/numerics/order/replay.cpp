#include "driver/numerics/order/replay.hpp"

#include <algorithm>
#include <cmath>

#include "host_ref/format.hpp"

namespace fpmatrix::order {
namespace {

using host_ref::as_x87;
using Mode = linear::Narrowing::Mode;

/// TF32 and FP16 have the same significand, and differ only for data beyond FP16's range.
const std::vector<InputFormat> input_formats = {
    {"11 bits (TF32 or FP16), ties to even", {11, 8, Mode::nearest_even}},
    {"11 bits (TF32), ties away from zero", {11, 8, Mode::nearest_away}},
    {"11 bits (TF32), by truncation", {11, 8, Mode::toward_zero}},
    {"FP16", {11, 5, Mode::nearest_even}},
    {"8 bits (BF16)", {8, 8, Mode::nearest_even}}};

/// An unrounded product, or a plain number if `right` is 1.
struct Addend {
  long double left = 0;
  long double right = 1;
};

long double rounded(long double value, int bits) {
  return bits == 24 ? static_cast<float>(value) : bits == 53 ? static_cast<double>(value) : value;
}

template <class Working>
long double add_in(Addend a, Addend b) {
  if (a.right == 1) std::swap(a, b);
  return std::fma(static_cast<Working>(a.left), static_cast<Working>(a.right),
                  static_cast<Working>(b.left) * static_cast<Working>(b.right));
}

long double add_pair(Addend a, Addend b, int bits) {
  // The x87 has no fused instruction.
  if (bits == 64) return as_x87(as_x87(a.left * a.right) + as_x87(b.left * b.right));
  return bits == 24 ? add_in<float>(a, b) : add_in<double>(a, b);
}

long double truncated(long double value, int last_place) {
  return std::ldexp(std::trunc(std::ldexp(value, -last_place)), last_place);
}

/// Adds several terms as a tensor core does. It aligns the unnormalised products to the largest
/// exponent, truncates them, adds them exactly, and truncates the sum.
long double add_at_once(const std::vector<Addend>& values, const std::vector<int>& nodes,
                        const SumOrder& order) {
  int top = -0x4000;
  for (const int node : nodes) {
    const auto [left, right] = values[node];
    if (!std::isfinite(left * right)) return left * right;
    if (left * right != 0) top = std::max(top, std::ilogb(left) + std::ilogb(right));
  }
  const int last_place = top + 1 - order.data_bits - order.arithmetic.guard_bits;
  long double sum = 0;
  for (const int node : nodes) sum += truncated(values[node].left * values[node].right, last_place);
  return sum == 0 ? 0 : truncated(sum, std::ilogb(sum) + 1 - order.data_bits);
}

Addend term_value(const SumOrder& order, TermFactors factors, Features features, bool whole) {
  if (order.arithmetic.inputs != nullptr && features >= Features::narrowed_inputs) {
    const linear::Narrowing& narrow = order.arithmetic.inputs->narrowing;
    factors = {narrow(factors.left), narrow(factors.right)};
  }
  if (whole) return {factors.left, factors.right};
  const bool on_x87 = features == Features::width && order.arithmetic.working_bits == 64;
  return {rounded(on_x87 ? as_x87(static_cast<long double>(factors.left) * factors.right)
                         : factors.left * factors.right,
                  order.data_bits)};
}

}  // namespace

int SumOrder::working_bits(int node) const {
  int bits = std::max(arithmetic.working_bits, kept_bits[node]);
  for (const int addend : tree.addends(node)) bits = std::max(bits, kept_bits[addend]);
  return bits;
}

int SumOrder::fused_products() const {
  int count = 0;
  for (int node = tree.terms; node < tree.nodes(); ++node) {
    if (working_bits(node) > data_bits) continue;
    for (const int addend : tree.addends(node)) count += tree.is_term(addend) && unrounded[addend];
  }
  return count;
}

int SumOrder::widest_bits() const {
  return std::max(arithmetic.working_bits, *std::max_element(kept_bits.begin(), kept_bits.end()));
}

double replay(const SumOrder& order, std::span<const TermFactors> terms, Features features) {
  const Tree& tree = order.tree;
  if (tree.sums.empty())
    return static_cast<double>(term_value(order, terms[0], features, false).left);
  std::vector<Addend> values(tree.nodes());
  const bool wide = features == Features::width;
  for (int node = tree.terms; node < tree.nodes(); ++node) {
    const std::vector<int>& addends = tree.addends(node);
    const int bits = order.working_bits(node);
    const bool keeps_products = bits > order.data_bits ? wide : features >= Features::fusion;
    for (const int term : addends) {
      if (!tree.is_term(term)) continue;
      const bool whole = addends.size() > 2 || (keeps_products && order.unrounded[term]);
      values[term] = term_value(order, terms[term], features, whole);
    }
    const long double sum = addends.size() > 2 ? add_at_once(values, addends, order)
                                               : add_pair(values[addends[0]], values[addends[1]],
                                                          wide ? bits : order.data_bits);
    values[node] = {rounded(sum, wide ? order.kept_bits[node] : order.data_bits)};
  }
  return static_cast<double>(values.back().left);
}

std::vector<Arithmetic> candidate_arithmetics(const SumOrder& order) {
  const bool at_once = std::any_of(order.tree.sums.begin(), order.tree.sums.end(),
                                   [](const std::vector<int>& sum) { return sum.size() > 2; });
  std::vector<Arithmetic> candidates;
  for (int guard_bits = 0; guard_bits <= (at_once ? 3 : 0); ++guard_bits) {
    for (const int bits : {24, 53, 64}) {
      if (bits >= order.data_bits) candidates.push_back({bits, nullptr, guard_bits});
    }
    for (const InputFormat& format : input_formats) {
      candidates.push_back({order.data_bits, &format, guard_bits});
    }
  }
  return candidates;
}

}  // namespace fpmatrix::order
