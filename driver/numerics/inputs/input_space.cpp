#include "driver/numerics/inputs/input_space.hpp"

#include <cmath>

#include "host_ref/inputs.hpp"
#include "support/text.hpp"

namespace fpmatrix::inputs {

long InputSpace::size() const {
  long count = 0;
  for (const Array& array : arrays) count += array.count;
  return count;
}

std::size_t InputSpace::array_of(long offset) const {
  std::size_t index = 0;
  while (offset >= arrays[index].count) offset -= arrays[index++].count;
  return index;
}

bool InputSpace::admits(long offset, Value value) const {
  const Values& range = arrays[array_of(offset)].values;
  const auto has_exponent = [&](double low, double high) {
    return value != 0 && std::ilogb(value) >= low && std::ilogb(value) <= high;
  };
  switch (range.distribution) {
    case Distribution::uniform:
      return value >= format.round(range.low) && value <= format.round(range.high);
    case Distribution::wide:
      return has_exponent(-range.low * format.min_exponent(), range.high * format.max_exponent());
    case Distribution::cancelling:
      return value == 0 ||
             has_exponent(-format.significand_bits / 6.0, format.significand_bits / 6.0);
    case Distribution::tiny:
      return value == 0 || std::ilogb(value) <= format.min_exponent() + 2;
    case Distribution::special:
      return true;
  }
  return false;
}

std::vector<Value> InputSpace::draw(std::uint64_t seed) const {
  std::vector<Value> values;
  seed *= max_arrays;
  for (const Array& array : arrays)
    append(values,
           format.decode_all(host_ref::make_input(format, array.values, array.count, seed++)));
  return values;
}

Distance distance_in(const InputSpace& space, const BothOutputs& outputs, std::size_t run,
                     int item) {
  using Kind = Distance::Kind;
  const std::size_t width = space.decisions.size();
  Distance largest;
  for (std::size_t k = 0; k < width; ++k) {
    const std::size_t at = (run * space.items + item) * width + k;
    Distance distance{.output = k, .a = outputs[0][at], .b = outputs[1][at]};
    const auto [a, b] = std::pair(distance.a, distance.b);
    if (std::isnan(a) && std::isnan(b)) continue;
    if (a == b) {
      distance.kind = std::signbit(a) == std::signbit(b) ? Kind::none : Kind::sign_of_zero;
    } else if (space.decisions[k] || !std::isfinite(a) || !std::isfinite(b)) {
      distance.kind = space.decisions[k] ? Kind::decision : Kind::not_finite;
    } else {
      const long unit = space.format.ulp_exponent(std::ilogb(std::max(std::fabs(a), std::fabs(b))));
      distance.kind = Kind::ulps;
      distance.ulps =
          static_cast<double>(std::fabs(std::scalbln(a, -unit) - std::scalbln(b, -unit)));
    }
    largest = std::max(largest, distance);
  }
  return largest;
}

void evaluate(const InputSpace& space, const RunVariants& run, std::vector<Witness>& witnesses) {
  if (witnesses.empty()) return;
  std::vector<Edits> runs;
  for (const Witness& witness : witnesses) {
    Edits& edits = runs.emplace_back();
    for (std::size_t k = 0; k < witness.offsets.size(); ++k)
      edits.emplace_back(witness.offsets[k], witness.values[k]);
  }
  const BothOutputs outputs = run(runs);
  const auto width = std::ssize(space.decisions);
  for (long i = 0; Witness & witness : witnesses) {
    witness.distance = distance_in(space, outputs, i, witness.item);
    const auto first = outputs[0].begin() + (i++ * space.items + witness.item) * width;
    witness.outputs.assign(first, first + width);
  }
}

}  // namespace fpmatrix::inputs
