#include "driver/intervene/source/pin/catalogue.hpp"

#include <algorithm>
#include <tuple>

namespace fpmatrix::pin {
namespace {

struct PinCandidate {
  Pin pin;
  std::set<std::pair<const Reading*, int>> visits;
  /// Two instantiations compute differently with the same operand types, so overloading cannot
  /// choose between them.
  bool ambiguous = false;

  [[nodiscard]] bool is_single() const { return !pin.expression.generic.empty(); }
};

void add_occurrence(PinCandidate& candidate, const Expression& expression, const Reading& reading,
                    Language language) {
  Pin& pin = candidate.pin;
  if (candidate.visits.empty()) {
    pin.expression = expression;
    pin.expression.operations.clear();
    pin.standard_headers = reading.scan.standard_headers;
  }
  candidate.visits.emplace(&reading, expression.scope.visit);
  pin.expression.scope.device = pin.expression.scope.device || expression.scope.device;
  auto& signatures = language == Language::c ? pin.c_signatures : pin.cxx_signatures;
  const auto known = std::find_if(signatures.begin(), signatures.end(), [&](const Signature& each) {
    return each.parameters == expression.signature.parameters;
  });
  if (known != signatures.end()) {
    candidate.ambiguous = candidate.ambiguous || *known != expression.signature;
    return;
  }
  signatures.push_back(expression.signature);
  append(pin.expression.operations, expression.operations);
}

std::vector<PinCandidate> candidates_of(const ScannedProgram& program) {
  std::map<std::tuple<std::string, Span, Form, std::vector<Span>, bool>, PinCandidate> shapes;
  for (const Reading& reading : program.readings) {
    for (const Expression& each : reading.scan.expressions) {
      const auto file = program.files.find(each.file);
      if (file == program.files.end() || file->second.forced) continue;
      add_occurrence(shapes[{each.file, each.span, each.form, each.leaves, each.generic.empty()}],
                     each, reading, program.units[reading.unit].language);
    }
  }
  std::vector<PinCandidate> candidates;
  candidates.reserve(shapes.size());
  for (auto& [shape, candidate] : shapes) candidates.push_back(std::move(candidate));
  return candidates;
}

/// Returns whether every instantiation of the enclosing function, in every unit, has this
/// expression.
bool is_in_every_instantiation(const PinCandidate& candidate, const ScannedProgram& program) {
  const Expression& expression = candidate.pin.expression;
  std::size_t expected = 0;
  for (const Reading& reading : program.readings) {
    const auto file = reading.scan.visits.find(expression.scope.body_file);
    if (file == reading.scan.visits.end() || !file->second.contains(expression.scope.body))
      continue;
    // The other pass over CUDA code has the function, but perhaps not this branch of an #if.
    const bool repeats_unit =
        std::any_of(candidate.visits.begin(), candidate.visits.end(),
                    [&](auto& visit) { return visit.first->unit == reading.unit; }) &&
        std::none_of(candidate.visits.begin(), candidate.visits.end(),
                     [&](auto& visit) { return visit.first == &reading; });
    if (!repeats_unit) expected += static_cast<std::size_t>(file->second.at(expression.scope.body));
  }
  return candidate.visits.size() >= expected;
}

bool is_in_leaf(const Expression& inner, const Expression& outer) {
  return std::any_of(outer.leaves.begin(), outer.leaves.end(),
                     [&](Span leaf) { return leaf.holds(inner.span); });
}

bool can_coexist(const Expression& one, const Expression& other) {
  if (!one.span.overlaps(other.span)) return true;
  return is_in_leaf(one, other) != is_in_leaf(other, one);
}

bool comes_first(const Pin& left, const Pin& right) {
  const auto rank = [](const Expression& each) {
    const bool only_converts = each.leaves == std::vector{each.span};
    return std::tuple(std::string_view(each.file), each.span.begin, ~each.span.end, !only_converts);
  };
  return rank(left.expression) < rank(right.expression);
}

}  // namespace

bool Pin::has(Kind kind) const {
  return std::any_of(expression.operations.begin(), expression.operations.end(),
                     [&](const ScannedOperation& operation) { return operation.kind == kind; });
}

bool Pin::is_library() const {
  return expression.form == Form::library ||
         std::any_of(
             expression.operations.begin(), expression.operations.end(),
             [](const ScannedOperation& each) { return each.type.starts_with("std::complex"); });
}

std::vector<Pin> catalogue(const ScannedProgram& program) {
  std::vector<PinCandidate> candidates = candidates_of(program);
  // Whole expressions are preferred; single operations fill in where instantiations disagree.
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const PinCandidate& each) { return !each.is_single(); });
  std::map<std::pair<std::string, unsigned>, std::vector<Pin>> by_function;
  for (PinCandidate& candidate : candidates) {
    const Expression& expression = candidate.pin.expression;
    if (candidate.ambiguous) continue;
    if (!candidate.is_single() && !is_in_every_instantiation(candidate, program)) continue;
    auto& taken = by_function[{expression.file, expression.scope.body}];
    if (std::all_of(taken.begin(), taken.end(),
                    [&](const Pin& pin) { return can_coexist(pin.expression, expression); })) {
      taken.push_back(std::move(candidate.pin));
    }
  }
  std::vector<Pin> pins;
  for (auto& [function, taken] : by_function)
    std::move(taken.begin(), taken.end(), std::back_inserter(pins));
  std::stable_sort(pins.begin(), pins.end(), comes_first);
  int next_id = 0;
  for (Pin& pin : pins) {
    pin.id = next_id++;
    for (std::size_t unit = 0; unit < program.units.size(); ++unit) {
      if (program.files_of_unit[unit].contains(pin.expression.file))
        pin.languages.insert(program.units[unit].language);
    }
  }
  return pins;
}

}  // namespace fpmatrix::pin
