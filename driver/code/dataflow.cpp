#include "driver/code/dataflow.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdlib>

namespace fpmatrix::code {
namespace {

/// Returns the last part of a symbol's name: "partial" for "team_sum<float>(...)::partial".
std::string unqualified_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string name = plain ? plain.get() : symbol;
  return name.substr(name.rfind(':') + 1);
}

/// Calls `visit(id, pending)` once for `start`, and once for each term that `visit` adds to
/// `pending`.
template <class Visit>
void walk(TermId start, Visit visit) {
  std::set<TermId> seen;
  for (TermIds pending{start}; !pending.empty();) {
    const TermId id = pending.back();
    pending.pop_back();
    if (seen.insert(id).second) visit(id, pending);
  }
}

}  // namespace

Dataflow::Dataflow(Function function, const std::vector<Parameter>& parameters, Modes modes)
    : trace(trace_function(function)), parameters_(parameters), function_(function), modes_(modes) {
  for (const Result& result : trace.results) {
    for (TermId operand : terms[result.value].operands) {
      while (terms[operand].kind == TermKind::negate || terms[operand].kind == TermKind::absolute)
        operand = terms[operand].operands[0];
      const Term& term = terms[operand];
      if (term.kind == TermKind::element &&
          (data_format_ == TermFormat::none || term.format < data_format_))
        data_format_ = term.format;
    }
  }
}

std::optional<Incoming> Dataflow::incoming(TermId merged) {
  const Term& term = terms[merged];
  std::size_t forward = 0;
  std::size_t backward = 0;
  for (const TermId word : term.operands) {
    if (terms[word].kind != TermKind::phi) continue;
    const auto found = trace.phis.find(word);
    if (found == trace.phis.end() || terms[word].number != block_of(merged)) return std::nullopt;
    forward = std::max(forward, found->second.forward.size());
    backward = std::max(backward, found->second.backward.size());
  }
  const auto read = [&](TermIds Incoming::*side, std::size_t paths) {
    TermIds values;
    for (std::size_t path = 0; path < paths; ++path) {
      TermIds words = term.operands;
      for (TermId& word : words) {
        const auto found = trace.phis.find(word);
        if (found != trace.phis.end() && path < (found->second.*side).size())
          word = (found->second.*side)[path];
      }
      values.push_back(terms.read(term.format, words));
    }
    return values;
  };
  return Incoming{read(&Incoming::forward, forward), read(&Incoming::backward, backward)};
}

std::int64_t Dataflow::block_of(TermId merged) const {
  for (const TermId word : terms[merged].operands) {
    if (terms[word].kind == TermKind::phi) return terms[word].number;
  }
  return -1;
}

std::optional<TermId> Dataflow::next_value(TermId merged) {
  const auto paths = incoming(merged);
  if (!paths || paths->backward.empty()) return std::nullopt;
  const TermIds& values = paths->backward;
  if (std::count(values.begin(), values.end(), values[0]) != std::ssize(values))
    return std::nullopt;
  return values[0];
}

TermId Dataflow::without_error_path(TermId value) {
  const auto paths = terms[value].kind == TermKind::merged ? incoming(value) : std::nullopt;
  if (!paths || paths->forward.size() != 2 || !paths->backward.empty()) return value;
  const auto root_by = [&](TermId root, Operation operation) {
    if (terms[root].kind == TermKind::round) root = terms[root].operands[0];
    return terms[root].kind == TermKind::square_root &&
           std::any_of(trace.results.begin(), trace.results.end(), [&](const Result& result) {
             return result.value == root && function_[result.instruction].operation == operation;
           });
  };
  for (const int own : {0, 1}) {
    if (root_by(paths->forward[own], Operation::square_root) &&
        root_by(paths->forward[1 - own], Operation::math_call) &&
        !root_by(paths->forward[1 - own], Operation::square_root)) {
      return paths->forward[own];
    }
  }
  return value;
}

void Dataflow::apply_modes(Node& node) const {
  if (node.kind < TermKind::add || node.kind > TermKind::round || function_[0].view != View::x86)
    return;
  if (node.format == TermFormat::extended) {
    const unsigned precision = modes_.x87 >> 8 & 3;
    node.significand_bits = precision == 0 ? 24 : precision == 2 ? 53 : 0;
  } else if (node.kind != TermKind::round ||
             std::none_of(function_.begin(), function_.end(),
                          [](const Instruction& one) { return one.spill; })) {
    node.flushes = (modes_.mxcsr & 0x8040) != 0;
  }
}

std::optional<std::set<TermId>> Dataflow::alternatives(TermId value) {
  std::set<TermId> found;
  bool known = true;
  walk(value, [&](TermId id, TermIds& pending) {
    id = without_error_path(id);
    if (terms[id].kind != TermKind::merged) {
      found.insert(id);
    } else if (const auto paths = incoming(id); paths && paths->backward.empty()) {
      append(pending, paths->forward);
    } else {
      known = false;
    }
  });
  return known ? std::optional(found) : std::nullopt;
}

bool Dataflow::comes_from(TermId value, const std::set<TermId>& sources) {
  bool found = false;
  walk(value, [&](TermId id, TermIds& pending) {
    found |= sources.contains(id);
    if (found) return;
    if (terms[id].kind >= TermKind::add) append(pending, terms[id].operands);
    if (const auto paths = terms[id].kind == TermKind::merged ? incoming(id) : std::nullopt) {
      append(pending, paths->forward);
      append(pending, paths->backward);
    }
  });
  return found;
}

TermFormat Dataflow::format_of(TermId word) const {
  TermFormat format = TermFormat::none;
  walk(word, [&](TermId id, TermIds& pending) {
    const Term& term = terms[id];
    if (term.kind == TermKind::part) format = term.format;
    if (term.kind == TermKind::flipped || term.kind == TermKind::cleared)
      pending.push_back(term.operands[0]);
    if (const auto paths = trace.phis.find(id); paths != trace.phis.end())
      append(pending, paths->second.forward);
  });
  return format;
}

int Dataflow::element_bytes(TermFormat format) const {
  return format == TermFormat::extended && !function_[0].i386 ? 16 : bytes_in(format);
}

int Dataflow::parameter_of(TermId base) const {
  const Term& term = terms[base];
  if (term.kind != TermKind::parameter) return -1;
  if (function_[0].view != View::sass) return static_cast<int>(term.number);
  // SASS identifies a parameter by its byte offset.
  int offset = 0;
  for (std::size_t at = 0; at < parameters_.size(); ++at) {
    const int bytes = parameters_[at].bytes;
    offset = (offset + bytes - 1) / bytes * bytes;
    if (offset == term.number) return static_cast<int>(at);
    offset += bytes;
  }
  return -1;
}

std::string Dataflow::name_of(TermId base) const {
  const Term& term = terms[base];
  const std::size_t parameter = parameter_of(base);
  if (parameter < parameters_.size()) return parameters_[parameter].name;
  if (term.kind == TermKind::parameter) return fmt::format("p{}", term.number);
  if (term.kind == TermKind::argument) return fmt::format("x{}", term.number / 2);
  return term.kind != TermKind::symbol || term.name.starts_with('.') ? ""
                                                                     : unqualified_name(term.name);
}

bool Dataflow::is_taken(const std::string& name) const {
  return std::any_of(parameters_.begin(), parameters_.end(),
                     [&](const Parameter& given) { return given.name == name; });
}

}  // namespace fpmatrix::code
