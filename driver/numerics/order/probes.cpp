#include "driver/numerics/order/probes.hpp"

#include <cmath>
#include <random>

namespace fpmatrix::order {
namespace {

/// A term is sign * inputs[left] * inputs[right]. A plain sum has no `right`.
struct TermPlace {
  long left = 0;
  long right = -1;
  int sign = 1;
};

TermPlace place_of(const runner::Operands& operands, int output, int term) {
  const int parts = operands.parts();
  const long element = output / parts;
  const long k = term / parts;
  const int left_part = term % parts;
  const int right_part = left_part ^ (output % parts);
  const long left =
      element / operands.columns() * operands.left_row_stride() + k * operands.left_depth_stride();
  if (operands.routine.kind == Standard::sum) return {left};
  const long right = element % operands.columns() * operands.right_column_stride() +
                     k * operands.right_depth_stride();
  return {parts * left + left_part, operands.right_offset() + parts * right + right_part,
          left_part + right_part == 2 ? -1 : 1};
}

/// Builds trials that each set a few terms of an output, and leave all its other terms at `rest`.
class SparseTrials {
 public:
  SparseTrials(const Target& target, int output, TermFactors rest)
      : target_(target), output_(output), rest_(rest) {
    for (int term = 0; term < target.terms(); ++term) changed_.push_back(term);
  }

  void add(const std::vector<std::pair<int, TermFactors>>& terms) {
    Edits& edits = trials.emplace_back();
    for (const int term : std::exchange(changed_, {})) target_.set(edits, output_, term, rest_);
    for (const auto& [term, factors] : terms) {
      target_.set(edits, output_, term, factors);
      changed_.push_back(term);
    }
  }

  Trials trials;

 private:
  const Target& target_;
  int output_;
  TermFactors rest_;
  std::vector<int> changed_;
};

/// Returns trials that detect double rounding. Each adds just under half an ULP to a number whose
/// last bit is set. One rounding leaves the number unchanged, but rounding to a wider format first
/// gives a tie, which rounds up. Nothing else tells an x87 store from a fused multiply-add.
Trials double_rounding_trials(const Target& target, int output) {
  const double ulp = std::ldexp(1, 1 - target.data_bits);
  const int last = target.terms() - 1;
  SparseTrials sparse(target, output, {0, 1});
  for (const double gap : {ulp, std::ldexp(1, -2 * target.data_bits / 3)}) {
    for (const auto& [odd, half] : {std::pair(0, 1), {1, 0}, {0, last / 2 + 1}, {0, last}}) {
      sparse.add({{odd, {1 + ulp, 1}}, {half, {ulp / 2 * (1 + gap), 1 - gap}}});
    }
  }
  return sparse.trials;
}

/// Returns each wider significand that a sum might keep, with a term so small that adding it to 1
/// needs that width.
std::vector<std::pair<int, double>> wider_formats(const Target& target) {
  if (target.data_bits == 24) return {{53, 0x1p-40}, {64, 0x1p-60}};
  return {{64, 0x1p-60}};
}

}  // namespace

bool Target::can_probe(int output) const {
  return !operands.is_gram() || output / operands.columns() != output % operands.columns();
}

std::vector<TermFactors> Target::factors(std::span<const double> data, int output) const {
  std::vector<TermFactors> all(terms());
  for (int term = 0; term < terms(); ++term) {
    const TermPlace place = place_of(operands, output, term);
    all[term] = {data[place.left], place.right < 0 ? 1 : place.sign * data[place.right]};
  }
  return all;
}

void Target::set(Edits& edits, int output, int term, TermFactors factors) const {
  const TermPlace place = place_of(operands, output, term);
  if (place.right >= 0) {
    edits.emplace_back(place.left, factors.left);
    edits.emplace_back(place.right, place.sign * factors.right);
  } else {
    const double product = factors.left * factors.right;
    edits.emplace_back(place.left, data_bits == 24 ? static_cast<float>(product) : product);
  }
}

std::vector<std::vector<double>> check_inputs(const Target& target, int random_inputs) {
  std::vector<std::vector<double>> inputs(1 + random_inputs, target.inputs);
  std::mt19937_64 engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): runs must repeat
  for (int k = 1; k <= random_inputs; ++k) {
    for (double& value : inputs[k]) {
      value = static_cast<double>(static_cast<std::int64_t>(engine())) * 0x1p-63;
      if (target.data_bits == 24) value = static_cast<float>(value);
    }
  }
  const int output = target.can_probe(0) ? 0 : 1;
  if (target.terms() < 2 || output >= target.operands.result_count()) return inputs;
  for (const Edits& edits : double_rounding_trials(target, output)) {
    inputs.push_back(inputs.back());
    for (const auto& [offset, value] : edits) inputs.back()[offset] = value;
  }
  return inputs;
}

Trials trials_for(const Target& target, const std::vector<std::vector<double>>& inputs) {
  Trials trials;
  const std::vector<double>* before = &target.inputs;
  for (const std::vector<double>& data : inputs) {
    Edits& edits = trials.emplace_back();
    for (std::size_t k = 0; k < data.size(); ++k) {
      if (data[k] != (*before)[k] || std::signbit(data[k]) != std::signbit((*before)[k])) {
        edits.emplace_back(k, data[k]);
      }
    }
    before = &data;
  }
  return trials;
}

Trials Masks::trials(const Target& target, int output,
                     const std::vector<std::pair<int, int>>& pairs) const {
  SparseTrials sparse(target, output, {unit, unit});
  for (const auto& [a, b] : pairs) sparse.add({{a, {huge, huge}}, {b, {-huge, huge}}});
  return sparse.trials;
}

int Masks::joint_size(const Target& target, double result) const {
  const double outside = result / (unit * unit);
  const bool is_count =
      outside >= 0 && outside <= target.terms() - 2 && outside == std::trunc(outside);
  return is_count ? target.terms() - static_cast<int>(outside) : 0;
}

Trials rounding_trials(const Target& target, int output, const Tree& tree) {
  const std::vector<int> parents = tree.parents();
  const std::vector<int> lowest = tree.lowest_terms();
  // The square of 1 + small has a last bit, small squared, that the data's format cannot hold.
  const double small = std::ldexp(1, -(target.data_bits + 3) / 2);
  SparseTrials sparse(target, output, {0, 1});
  for (int node = 0; node < tree.root(); ++node) {
    const std::vector<int>& siblings = tree.addends(parents[node]);
    const int beside = lowest[siblings[siblings[0] == node ? 1 : 0]];
    if (tree.is_term(node)) {
      sparse.add({{node, {1 + small, 1 + small}}, {beside, {-1 - 2 * small, 1}}});
      continue;
    }
    for (const auto& [bits, tiny] : wider_formats(target)) {
      sparse.add({{lowest[tree.addends(node)[0]], {1, 1}},
                  {lowest[tree.addends(node)[1]], {tiny, 1}},
                  {beside, {-1, 1}}});
    }
  }
  return sparse.trials;
}

SumOrder read_roundings(const Target& target, const Tree& tree, std::span<const double> results) {
  SumOrder order{target.data_bits, tree, std::vector<bool>(tree.terms),
                 std::vector<int>(tree.nodes(), target.data_bits)};
  auto result = results.begin();
  for (int node = 0; node < tree.root(); ++node) {
    if (tree.is_term(node)) {
      order.unrounded[node] = *result++ != 0;
      continue;
    }
    for (const auto& [bits, tiny] : wider_formats(target)) {
      if (*result++ == tiny) order.kept_bits[node] = bits;
    }
  }
  return order;
}

}  // namespace fpmatrix::order
