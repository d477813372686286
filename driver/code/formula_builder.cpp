#include "driver/code/formula_builder.hpp"

#include <fmt/format.h>

namespace fpmatrix::code {
namespace {

constexpr std::size_t max_formula_nodes = 160;

bool rounds_or_calls(const Node& node) {
  return node.kind >= TermKind::add && node.kind != TermKind::negate &&
         node.kind != TermKind::absolute;
}

}  // namespace

std::optional<Formula> FormulaBuilder::for_store(TermId value, const std::string& target,
                                                 const std::set<TermId>& loop_results) {
  loop_results_ = &loop_results;
  if (!add(value)) return std::nullopt;
  formula_.results = {nodes[value]};
  return finish({target});
}

std::optional<Formula> FormulaBuilder::for_loop(TermId variable) {
  loop_ = flow_.block_of(variable);
  formula_.recurs = true;
  if (!add(variable)) return std::nullopt;
  Strings targets;
  while (targets.size() < variables.size()) {
    const TermId current = variables[targets.size()];
    const auto next = flow_.next_value(current);
    if (!next || !add(*next)) return std::nullopt;
    formula_.results.push_back(nodes[*next]);
    targets.push_back(formula_.nodes[nodes[current]].name + "'");
  }
  return finish(targets);
}

bool FormulaBuilder::name_variable(TermId id, Node& node) {
  const std::string_view names = formula_.recurs ? "stuvw" : "rq";
  const bool belongs =
      formula_.recurs ? flow_.block_of(id) == loop_ : flow_.comes_from(id, *loop_results_);
  if (!belongs || variables.size() == names.size()) return false;
  node = {.kind = TermKind::merged,
          .format = node.format,
          .source = static_cast<int>(variables.size())};
  for (node.name = names[variables.size()]; flow_.is_taken(node.name);) node.name += '_';
  variables.push_back(id);
  return true;
}

bool FormulaBuilder::add(TermId id, std::size_t depth) {
  if (nodes.contains(id)) return true;
  const Term& term = terms_[id];
  if (term.kind < TermKind::constant || term.kind == TermKind::foreign ||
      nodes.size() + depth > max_formula_nodes)
    return false;
  Node node{term.kind, term.format, {}, term.name};
  node.flushes = term.flushes;
  node.may_fuse = term.may_fuse;
  if (term.kind == TermKind::constant) {
    node.value = terms_.value_of(id);
  } else if (term.kind == TermKind::merged || (!formula_.recurs && loop_results_->contains(id))) {
    if (!name_variable(id, node)) return false;
  } else if (term.kind != TermKind::element) {
    for (TermId operand : term.operands) {
      operand = flow_.without_error_path(operand);
      if (!add(operand, depth + 1)) return false;
      node.operands.push_back(nodes[operand]);
    }
    // This is a call whose arguments could not be traced.
    if (node.operands.empty()) return false;
  }
  flow_.apply_modes(node);
  nodes[id] = static_cast<int>(formula_.nodes.size());
  formula_.nodes.push_back(std::move(node));
  return true;
}

bool FormulaBuilder::name_elements() {
  // The nodes are grouped by array, then by index, then by offset.
  std::map<TermId, std::map<TermId, std::map<int, Node*>>> arrays;
  for (const auto& [id, number] : nodes) {
    if (formula_.nodes[number].kind != TermKind::element) continue;
    const TermId word = terms_[id].operands[0];
    const Pointer place = terms_[word].kind == TermKind::memory
                              ? terms_.pointer(terms_[word].operands[0])
                              : Pointer{word, word};
    // Two elements at one address mean that it was written to between the loads.
    if (!arrays[place.base][place.index].emplace(place.offset, &formula_.nodes[number]).second)
      return false;
  }
  for (const auto& [base, indices] : arrays) {
    const std::string array = flow_.name_of(base);
    if (array.empty()) return false;
    int stream = 0;
    for (const auto& [index, elements] : indices) {
      const std::string name = indices.size() == 1 ? array : fmt::format("{}#{}", array, ++stream);
      for (const auto& [offset, node] : elements) {
        const int distance = offset - elements.begin()->first;
        const int size = flow_.element_bytes(node->format);
        if (distance % size != 0) return false;
        node->source = flow_.parameter_of(base);
        node->offset = distance / size;
        node->name = elements.size() == 1 ? name : fmt::format("{}[{}]", name, node->offset);
      }
    }
  }
  return true;
}

std::optional<Formula> FormulaBuilder::finish(const Strings& targets) {
  if (std::none_of(formula_.nodes.begin(), formula_.nodes.end(), rounds_or_calls) ||
      !name_elements())
    return std::nullopt;
  formula_.lines = write_formula(formula_, targets, flow_.data_format());
  return std::move(formula_);
}

}  // namespace fpmatrix::code
