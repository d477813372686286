// Compares two sets of variables, a block of values at a time.

#include <set>

#include "driver/numerics/saved/parts.hpp"
#include "driver/numerics/verdict/difference_tally.hpp"

namespace fpmatrix::compare {
namespace {

using variables::Block;
using variables::Slab;
using variables::ValueKind;
using variables::Variable;

bool is_integer(ValueKind kind) {
  return kind == ValueKind::i64 || kind == ValueKind::u64;
}

class ValueTally {
 public:
  ValueTally(const Variable& a, const Variable& b, double tolerance, Part& part)
      : variables_{&a, &b},
        kind_(a.kind == b.kind ? a.kind : ValueKind::f64),
        format_(a.format.significand_bits <= b.format.significand_bits ? a.format : b.format),
        tolerance_(tolerance),
        floats_(format_, {tolerance, {a.fill_value, b.fill_value}, false}),
        part_(part) {}

  void compare() {
    const std::array readers = {variables_[0]->open(), variables_[1]->open()};
    for_each_slab(*variables_[0], *variables_[1], [&](const Slab& slab) {
      for (const int side : {0, 1}) readers[side](slab, kind_, blocks_[side]);
      if (kind_ == ValueKind::f32) add_floats<float>(slab);
      if (kind_ == ValueKind::f64) add_floats<double>(slab);
      if (kind_ == ValueKind::i64) add_integers<std::int64_t>(slab);
      if (kind_ == ValueKind::u64) add_integers<std::uint64_t>(slab);
      if (kind_ == ValueKind::text) add_texts(slab);
    });
    if (kind_ != ValueKind::text) part_.numbers = variables_[0]->size();
    const verdict::ArrayDifference& found = floats_.found;
    part_.differing += found.differing;
    part_.tolerated += found.tolerated;
    if (found.classes.nan > 0 && part_.numbers > 1)
      part_.notes.push_back(fmt::format("NaN on one side only: {}", found.classes.nan));
    if (found.fill_values > 0)
      part_.notes.push_back(fmt::format("the fill value on one side only: {}", found.fill_values));
  }

 private:
  [[nodiscard]] std::string place_of(const Slab& slab, std::size_t k) const {
    const variables::Shape& shape = variables_[0]->shape;
    return variables::index_words(slab.position_of(k, shape), shape);
  }

  DifferingNumber& set_worst(const Slab& slab, std::size_t k) {
    part_.worst = {
        {place_of(slab, k), {blocks_[0].text_at(k, kind_), blocks_[1].text_at(k, kind_)}}};
    return part_.worst.front();
  }

  template <class T>
  void add_floats(const Slab& slab) {
    const T* x = blocks_[0].numbers<T>();
    const T* y = blocks_[1].numbers<T>();
    const double rank = floats_.worst_rank;
    floats_.add_run(x, y, slab.size(), 0);
    if (floats_.worst_rank == rank) return;
    const std::size_t k = floats_.worst_position;
    DifferingNumber& worst = set_worst(slab, k);
    if (std::isinf(floats_.worst_rank)) return;
    worst.relative = relative_gap(x[k], y[k]);
    if (x[k] == y[k]) return;
    worst.ulps = floats_.worst_rank;
    worst.precision = format_.name;
  }

  template <class T>
  void add_integers(const Slab& slab) {
    const T* x = blocks_[0].numbers<T>();
    const T* y = blocks_[1].numbers<T>();
    for (std::size_t k = 0, size = slab.size(); k < size; ++k) {
      if (x[k] == y[k]) continue;
      const double relative = relative_gap(x[k], y[k]);
      ++(relative <= tolerance_ ? part_.tolerated : part_.differing);
      if (relative > (part_.worst.empty() ? tolerance_ : part_.worst.front().size()))
        set_worst(slab, k).relative = relative;
    }
  }

  void add_texts(const Slab& slab) {
    constexpr std::size_t longest = 10'000;
    for (std::size_t k = 0; k < blocks_[0].texts.size(); ++k) {
      const std::string& x = blocks_[0].texts[k];
      const std::string& y = blocks_[1].texts[k];
      if (x == y) continue;
      part_.other.add([&] {
        const std::size_t start = *arrays::first_difference(x, y) / longest * longest;
        return TextDifference{
            "value", place_of(slab, k), {x.substr(start, longest), y.substr(start, longest)}};
      });
    }
  }

  std::array<const Variable*, 2> variables_;
  ValueKind kind_;
  host_ref::Format format_;
  double tolerance_;
  verdict::DifferenceTally floats_;
  std::array<Block, 2> blocks_;
  Part& part_;
};

void compare_pair(const Variable& a, const Variable& b, double tolerance, Part& part) {
  const auto has_numbers = [](const Variable& one) {
    return one.kind == ValueKind::f32 || one.kind == ValueKind::f64 || is_integer(one.kind);
  };
  const bool are_alike = a.kind == b.kind || (has_numbers(a) && has_numbers(b));
  if (a.type != b.type || !are_alike) part.add_difference("type", a.type, b.type);
  if (!are_alike || a.kind == ValueKind::none) return;
  if (a.shape != b.shape)
    return part.add_difference("shape", variables::shape_words(a.shape),
                               variables::shape_words(b.shape));
  try {
    ValueTally(a, b, tolerance, part).compare();
  } catch (const Error& error) {
    part.unread = error.what();
  }
}

/// Returns whether the name is that of an attribute or a group's member, whose owner is in the set.
bool has_owner_in(const std::set<std::string>& owners, const std::string& name) {
  for (std::size_t at = 0; (at = name.find_first_of("/@", at + 1)) != std::string::npos;) {
    if (owners.contains(name.substr(0, at))) return true;
  }
  return false;
}

}  // namespace

Parts compare_variables(const variables::Variables& a, const variables::Variables& b,
                        const CompareRequest& request) {
  const std::vector<UserPattern> ignore = ignore_patterns(request.ignore);
  std::map<std::string, std::array<const Variable*, 2>> pairs;
  for (const auto& [name, variable] : a) pairs[name][0] = &variable;
  for (const auto& [name, variable] : b) pairs[name][1] = &variable;
  Parts parts;
  std::set<std::string> unpaired;
  for (const auto& [name, pair] : pairs) {
    const auto& [x, y] = pair;
    Part part{.variable = name, .is_ignored = is_ignored(ignore, name)};
    if (x != nullptr && y != nullptr) {
      if (!part.is_ignored) compare_pair(*x, *y, request.tolerance, part);
    } else if (has_owner_in(unpaired, name)) {
      continue;
    } else if (!part.is_ignored) {
      unpaired.insert(name);
      x != nullptr ? part.add_difference("presence", x->type, {})
                   : part.add_difference("presence", {}, y->type);
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace fpmatrix::compare
