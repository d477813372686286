#include "driver/code/formula.hpp"

#include "driver/code/formula_builder.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::code {
namespace {

constexpr int max_unrolled_trips = 32;

std::string_view array_of(const Node& element) {
  return std::string_view(element.name).substr(0, element.name.find('['));
}

std::map<std::string_view, int> last_offsets(const Formula& formula) {
  std::map<std::string_view, int> last;
  for (const Node& node : formula.nodes) {
    if (node.kind == TermKind::element)
      last[array_of(node)] = std::max(last[array_of(node)], node.offset);
  }
  return last;
}

/// Returns a digest of each variable after `trips` iterations, during which the arrays advance to
/// the offsets `last`.
std::vector<std::uint64_t> after_trips(const Formula& loop, int trips,
                                       std::map<std::string_view, int> last) {
  std::map<std::string_view, int> own = last_offsets(loop);
  std::vector<std::uint64_t> variables;
  for (std::size_t at = 0; at < loop.results.size(); ++at) variables.push_back(at);
  for (int trip = 0; trip < trips; ++trip) {
    std::vector<std::uint64_t> digests;
    for (const Node& node : loop.nodes) {
      std::vector<std::uint64_t> parts;
      for (const int operand : node.operands) parts.push_back(digests[operand]);
      if (node.kind >= TermKind::add && node.kind <= TermKind::fused)
        std::sort(parts.begin(), parts.begin() + 2);
      const std::string_view name = array_of(node);
      if (node.kind == TermKind::element)
        parts = {static_cast<std::uint64_t>(node.offset + (last[name] - own[name]) * trip /
                                                              std::max(trips - 1, 1))};
      std::uint64_t digest = mix(StoredDigest().add(name).value(),
                                 mix(static_cast<int>(node.kind), static_cast<int>(node.format)));
      for (const std::uint64_t part : parts) digest = mix(digest, part);
      digests.push_back(node.kind == TermKind::merged ? variables[node.source] : digest);
    }
    for (std::size_t at = 0; at < variables.size(); ++at) variables[at] = digests[loop.results[at]];
  }
  return variables;
}

bool is_unrolled(const Formula& longer, const Formula& body) {
  if (longer.copies != body.copies || longer.nodes.size() <= body.nodes.size()) return false;
  const std::map<std::string_view, int> last = last_offsets(longer);
  const std::vector<std::uint64_t> expected = after_trips(longer, 1, last);
  for (int trips = 2; trips <= max_unrolled_trips; ++trips) {
    if (after_trips(body, trips, last) == expected) return true;
  }
  return false;
}

/// Returns whether the formula belongs to an unused vector lane, which computes with constant
/// padding.
bool is_padding_lane(const Formula& formula) {
  const auto constant = [&](int operand) {
    return formula.nodes[operand].kind == TermKind::constant;
  };
  return std::any_of(formula.nodes.begin(), formula.nodes.end(), [&](const Node& node) {
    return node.operands.size() > 1 && constant(node.operands[0]) && constant(node.operands[1]);
  });
}

class FormulaFinder {
 public:
  explicit FormulaFinder(Dataflow& flow) : flow_(flow), terms_(flow.terms) {}

  Formulas find() {
    find_loops();
    for (const Store& store : flow_.trace.stores) {
      const std::string target = flow_.name_of(terms_.pointer(store.address).base);
      for (std::size_t at = 0; at < store.words.size() && !target.empty(); ++at) {
        const TermFormat format = flow_.format_of(store.words[at]);
        if (format == TermFormat::none || at + words_in(format) > store.words.size()) continue;
        find_stored(terms_.read(format, std::span(store.words).subspan(at)), target);
        at += words_in(format) - 1;
      }
    }
    return {std::move(found_), covers_all()};
  }

 private:
  [[nodiscard]] TermIds merged_operands() const {
    TermIds merged;
    for (const Result& result : flow_.trace.results) {
      for (TermId operand : terms_[result.value].operands) {
        while (terms_[operand].kind == TermKind::negate ||
               terms_[operand].kind == TermKind::absolute)
          operand = terms_[operand].operands[0];
        if (terms_[operand].kind == TermKind::merged && !contains(merged, operand))
          merged.push_back(operand);
      }
    }
    return merged;
  }

  std::optional<Formula> loop_formula(TermId variable) {
    FormulaBuilder probe(flow_);
    const auto any_order = probe.for_loop(variable);
    if (!any_order || is_padding_lane(*any_order)) return std::nullopt;
    // Name variables in order of computation, so that names do not depend on register allocation.
    const std::vector<int>& results = any_order->results;
    FormulaBuilder builder(flow_);
    auto formula = builder.for_loop(
        probe.variables[std::min_element(results.begin(), results.end()) - results.begin()]);
    cover(probe);
    for (const TermId carried : probe.variables) loop_results_.insert(*flow_.next_value(carried));
    return builder.variables.size() == probe.variables.size() && formula ? formula : any_order;
  }

  void find_loops() {
    std::map<std::pair<std::int64_t, Strings>, Formula> by_loop;
    for (const TermId variable : merged_operands()) {
      const auto formula = covered_.contains(variable) ? std::nullopt : loop_formula(variable);
      if (!formula) continue;
      const auto [kept, fresh] =
          by_loop.try_emplace({flow_.block_of(variable), formula->lines}, *formula);
      if (!fresh) ++kept->second.copies;
    }
    for (const auto& entry : by_loop) {
      const auto shortens = [&](const auto& other) {
        return is_unrolled(entry.second, other.second);
      };
      if (std::none_of(by_loop.begin(), by_loop.end(), shortens)) keep(entry.second);
    }
  }

  /// Finds the formulas of a stored value. If the value depends on the path taken, it gets a
  /// formula for every path or for none.
  void find_stored(TermId value, const std::string& target) {
    std::vector<std::pair<Formula, FormulaBuilder>> paths;
    for (const TermId alternative : flow_.alternatives(value).value_or(std::set<TermId>{})) {
      const TermKind kind = terms_[alternative].kind;
      if (kind == TermKind::constant || kind == TermKind::element) continue;
      FormulaBuilder builder(flow_);
      auto formula = builder.for_store(alternative, target, loop_results_);
      if (!formula) return;
      paths.emplace_back(std::move(*formula), builder);
    }
    for (const auto& [formula, builder] : paths) {
      cover(builder);
      keep(formula);
    }
  }

  void cover(const FormulaBuilder& builder) {
    for (const auto& [id, node] : builder.nodes) covered_.insert(id);
  }

  void keep(const Formula& formula) {
    const auto same = [&](const Formula& other) {
      return other.lines == formula.lines && other.copies == formula.copies;
    };
    if (std::none_of(found_.begin(), found_.end(), same)) found_.push_back(formula);
  }

  /// Returns whether each instruction that computes a number has a result in some formula.
  [[nodiscard]] bool covers_all() const {
    const auto is_root = [](const Instruction& one) {
      return one.operation == Operation::square_root;
    };
    const bool has_own_root =
        std::any_of(flow_.function().begin(), flow_.function().end(), is_root);
    std::map<std::size_t, bool> shown;
    for (const Result& result : flow_.trace.results) {
      const Instruction& instruction = flow_.function()[result.instruction];
      const bool sets_errno = terms_[result.value].kind == TermKind::square_root &&
                              instruction.operation == Operation::math_call && has_own_root;
      shown[result.instruction] |= covered_.contains(result.value) ||
                                   instruction.operation == Operation::compare || sets_errno;
    }
    return std::all_of(shown.begin(), shown.end(), [](const auto& entry) { return entry.second; });
  }

  Dataflow& flow_;
  Terms& terms_;
  std::vector<Formula> found_;
  std::set<TermId> covered_;
  std::set<TermId> loop_results_;
};

}  // namespace

std::vector<Parameter> entry_parameters(const Strings& arrays) {
  std::vector<Parameter> parameters{{"items", 4}, {"n", 4}};
  for (const std::string& name : arrays) parameters.push_back({name});
  return parameters;
}

Formulas derive_formulas(const Instructions& code, const std::vector<Parameter>& parameters,
                         Modes modes) {
  if (code.empty()) return {};
  const Function function = functions_of(code)[0];
  Dataflow flow(function, parameters, modes);
  Formulas formulas = FormulaFinder(flow).find();
  const auto computes = [](const Instruction& instruction) {
    return instruction.operation > Operation::move;
  };
  formulas.complete &= std::none_of(code.begin() + std::ssize(function), code.end(), computes);
  return formulas;
}

}  // namespace fpmatrix::code
