#include "driver/numerics/inputs/input_search.hpp"

#include <cmath>
#include <numeric>

#include <span>

#include "host_ref/inputs.hpp"

namespace fpmatrix::inputs {
namespace {

constexpr std::size_t most_brackets = 4;
/// Each generation narrows a bracket to one of this many parts.
constexpr int sections = 32;
constexpr std::size_t mutations = 200;
constexpr std::size_t parents = 8;

bool is_further(const Witness& one, const Witness& other) {
  return other.distance < one.distance;
}

bool is_positive(const Witness& witness, std::size_t output) {
  return witness.outputs[output] > 0;
}

Edits edits_for(const std::vector<Value>& values) {
  Edits edits;
  for (const Value value : values) edits.emplace_back(edits.size(), value);
  return edits;
}

}  // namespace

Value InputSearch::draw(long offset) {
  constexpr long batch = 1024;
  drawn_.resize(space_.arrays.size());
  const std::size_t array = space_.array_of(offset);
  std::vector<Value>& values = drawn_[array];
  if (values.empty())
    values = space_.format.decode_all(
        host_ref::make_input(space_.format, space_.arrays[array].values, batch, random_()));
  const Value value = values.back();
  values.pop_back();
  return value;
}

Witness InputSearch::best_of_random(long items) {
  constexpr long most_elements_at_once = 1 << 20;
  Witness best;
  while (items > 0) {
    std::vector<Edits> runs;
    for (; items > 0 && std::ssize(runs) * space_.size() < most_elements_at_once;
         items -= space_.items)
      runs.push_back(edits_for(space_.draw(random_())));
    const BothOutputs outputs = run_(runs);
    for (std::size_t run = 0; run < runs.size(); ++run) {
      for (int item = 0; item < space_.items; ++item) {
        const Distance distance = distance_in(space_, outputs, run, item);
        if (!best.offsets.empty() && !(best.distance < distance)) continue;
        best = {.item = item, .distance = distance};
        for (const auto& [offset, value] : runs[run]) {
          best.offsets.push_back(offset);
          best.values.push_back(value);
        }
      }
    }
  }
  return best;
}

std::set<long> InputSearch::elements_used(const Witness& witness) {
  const host_ref::ItemReads& reads = space_.reads[witness.item];
  if (reads.count <= std::ssize(reads.first))
    return {reads.first.begin(), reads.first.begin() + reads.count};
  // A decision, or a value that is absorbed, may change for only some new values.
  const long tries = std::clamp(1000 / space_.size(), 2L, 16L);
  std::vector<Edits> runs{edits_for(witness.values)};
  for (long offset = 0; offset < space_.size(); ++offset) {
    for (long k = 0; k < tries; ++k) runs.push_back({{offset, draw(offset)}});
    if (offset > 0) runs[runs.size() - tries].emplace_back(offset - 1, witness.values[offset - 1]);
  }
  const BothOutputs outputs = run_(runs);
  const std::size_t width = space_.decisions.size();
  std::set<long> used;
  for (std::size_t run = 1; run < runs.size(); ++run) {
    for (const std::vector<Value>& side : outputs) {
      for (std::size_t at = witness.item * width; at < (witness.item + 1) * width; ++at) {
        const Value x = side[at];
        const Value y = side[run * space_.items * width + at];
        if (x == y ? std::signbit(x) != std::signbit(y) : !(std::isnan(x) && std::isnan(y)))
          used.insert(runs[run].front().first);
      }
    }
  }
  return std::ssize(used) >= reads.count ? used : std::set<long>();
}

Witness InputSearch::without_unused(const Witness& witness) {
  const std::set<long> used = elements_used(witness);
  std::vector<Witness> kept{{witness.item, {used.begin(), used.end()}}};
  for (const long offset : used) kept[0].values.push_back(witness.values[offset]);
  if (used.empty()) kept[0] = witness;
  evaluate(space_, run_, kept);
  // An element may have mattered after all, now that it is zero.
  if (!(kept[0].distance < witness.distance)) return kept[0];
  evaluate(space_, run_, kept = {witness});
  return kept[0];
}

Witness InputSearch::mutated(Witness witness, const std::vector<std::size_t>& free) {
  const auto pick = [&] { return free[random_() % free.size()]; };
  for (std::uint64_t changes = 1 + random_() % 2; changes > 0; --changes) {
    const std::size_t k = pick();
    const Value old = witness.values[k];
    const Value sign = random_() % 2 == 0 ? 1 : -1;
    const int bits = static_cast<int>(random_() % space_.format.significand_bits);
    const std::array<Value, 5> choices{
        draw(witness.offsets[k]), sign * witness.values[pick()],
        old + sign * std::ldexp(old, -bits),
        old + sign * std::ldexp(old, bits % 4 + 1 - space_.format.significand_bits),
        std::ldexp(old, static_cast<int>(sign) * bits)};
    const Value value = space_.format.round(choices[random_() % choices.size()]);
    witness.values[k] = space_.admits(witness.offsets[k], value) ? value : choices[0];
  }
  return witness;
}

std::vector<InputSearch::Bracket> InputSearch::brackets_among(const std::vector<Witness>& witnesses,
                                                              std::size_t most) {
  std::vector<Bracket> brackets;
  for (std::size_t attempt = 0; attempt < 2 * witnesses.size() && brackets.size() < most;
       ++attempt) {
    const Bracket bracket{witnesses[random_() % witnesses.size()],
                          witnesses[random_() % witnesses.size()],
                          random_() % space_.decisions.size()};
    if (is_positive(bracket.low, bracket.output) != is_positive(bracket.high, bracket.output))
      brackets.push_back(bracket);
  }
  return brackets;
}

Witness InputSearch::between(const Bracket& bracket, Value share) const {
  Witness point = bracket.low;
  for (std::size_t k = 0; k < point.values.size(); ++k) {
    const Value value =
        space_.format.round(point.values[k] + share * (bracket.high.values[k] - point.values[k]));
    if (std::isfinite(value) && space_.admits(point.offsets[k], value)) point.values[k] = value;
  }
  return point;
}

Witness InputSearch::improve(const Witness& start, const std::vector<std::size_t>& free) {
  std::vector<Witness> best(mutations, start);
  for (Witness& witness : std::span(best).subspan(1)) {
    for (const std::size_t k : free) witness.values[k] = draw(witness.offsets[k]);
  }
  evaluate(space_, run_, best);
  std::vector<Bracket> brackets = brackets_among(best, most_brackets);
  const int generations = space_.format.significand_bits / 5 + 4;
  for (int generation = 0;; ++generation) {
    std::stable_sort(best.begin(), best.end(), is_further);
    best.resize(parents);
    if (generation == generations || best[0].distance.kind == Distance::Kind::decision)
      return best[0];
    std::vector<Witness> next;
    for (const Bracket& bracket : brackets) {
      for (int k = 1; k < sections; ++k) next.push_back(between(bracket, Value(k) / sections));
    }
    for (std::size_t k = 0; k < mutations; ++k) {
      const bool is_near_bracket = k % 4 == 0 && !brackets.empty();
      next.push_back(mutated(
          is_near_bracket ? brackets[k / 4 % brackets.size()].low : best[k % parents], free));
    }
    evaluate(space_, run_, next);
    for (auto point = next.begin(); Bracket & bracket : brackets) {
      const auto end = point + (sections - 1);
      const auto crossed = std::find_if(point, end, [&](const Witness& witness) {
        return is_positive(witness, bracket.output) != is_positive(bracket.low, bracket.output);
      });
      if (crossed != end) bracket.high = *crossed;
      if (crossed != point) bracket.low = *(crossed - 1);
      point = end;
    }
    if (brackets.empty()) brackets = brackets_among(next, most_brackets);
    best.insert(best.end(), next.begin(), next.end());
  }
}

Witness InputSearch::find() {
  constexpr long first_random_items = 2000;
  const Witness start = without_unused(best_of_random(first_random_items));
  std::vector<std::size_t> all(start.values.size());
  std::iota(all.begin(), all.end(), 0);
  return improve(start, all);
}

}  // namespace fpmatrix::inputs
