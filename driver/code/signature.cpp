#include "driver/code/signature.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "driver/code/trace.hpp"
#include "support/stored_digest.hpp"
#include "support/text.hpp"

namespace fpmatrix::code {
namespace {

/// An input of an operation. Inputs with the same label are distinguished by their index, and those
/// with the same index by their offset.
struct Input {
  std::uint64_t label = 0;
  TermId index = 0;
  auto operator<=>(const Input&) const = default;
};

struct TermShape {
  std::uint64_t digest = 0;
  /// The lowest offset of each input. The digest holds only distances from these, so that a loop
  /// body has one shape in every lane and every unrolled copy.
  std::map<Input, int> anchors;
};

std::uint64_t text_digest(std::string_view text) {
  return StoredDigest().add(text).value();
}

class TermShaper {
 public:
  TermShaper(Trace& trace, Function code, const std::vector<int>& parts)
      : trace_(trace), terms_(trace.terms), code_(code), parts_(parts) {
    for (const Result& result : trace.results)
      producers_.try_emplace(result.value, result.instruction);
  }

  /// Returns the digest of a value that `part` computes. Results of other parts count as inputs.
  std::uint64_t digest(TermId value, int part) {
    if (std::exchange(part_, part) != part) shapes_ = {};
    return combine(value, true).digest;
  }

 private:
  static constexpr std::size_t max_anchors = 32;
  static constexpr int max_depth = 2000;

  const TermShape& shape(TermId id, bool through_phis) {
    std::map<TermId, TermShape>& known = shapes_[through_phis ? 1 : 0];
    if (const auto found = known.find(id); found != known.end()) return found->second;
    ++depth_;
    TermShape made = depth_ > max_depth ? TermShape{} : make_shape(id, through_phis);
    --depth_;
    return known[id] = std::move(made);
  }

  static TermShape input(std::uint64_t label, TermId index, int offset = 0) {
    return {label, {{{label, index}, offset}}};
  }

  TermShape make_shape(TermId id, bool through_phis) {
    const Term& term = terms_[id];
    const auto producer = producers_.find(id);
    if (producer != producers_.end() && parts_[producer->second] != part_) {
      const std::vector<SourceLine>& lines = code_[producer->second].lines;
      return input(mix(1, lines.empty() ? 0 : lines[0].line), id);
    }
    switch (term.kind) {
      case TermKind::part:
      case TermKind::element:
        return shape(term.operands[0], through_phis);
      case TermKind::merged:
      case TermKind::foreign:
        return shape(term.operands.back(), through_phis);
      case TermKind::constant:
        return {text_digest(term.name)};
      case TermKind::linear:
        return {mix(2, term.operands.empty() ? term.number : 1)};
      case TermKind::unknown:
        return input(text_digest(term.name), id);
      case TermKind::parameter:
      case TermKind::argument:
        return input(mix(static_cast<int>(term.kind), term.number), id);
      case TermKind::memory: {
        const Pointer place = terms_.pointer(term.operands[0]);
        return input(array_label(place), place.index, place.offset);
      }
      case TermKind::phi:
        return input(through_phis ? phi_label(id) : 3, id);
      default:
        return combine(id, through_phis);
    }
  }

  std::uint64_t array_label(const Pointer& place) const {
    const Term& base = terms_[place.base];
    if (base.kind == TermKind::symbol)
      return base.name.starts_with('.') ? 4 : text_digest(base.name);
    return mix(5, base.kind == TermKind::parameter ? base.number : -1);
  }

  /// Returns a digest of the set of values that can reach a phi. This breaks the cycle in a loop.
  std::uint64_t phi_label(TermId phi) {
    std::set<std::uint64_t> sources;
    std::set<TermId> seen;
    for (TermIds pending{phi}; !pending.empty();) {
      const TermId word = pending.back();
      pending.pop_back();
      if (!seen.insert(word).second) continue;
      if (const auto incoming = trace_.phis.find(word); incoming != trace_.phis.end()) {
        append(pending, incoming->second.forward);
        append(pending, incoming->second.backward);
      } else {
        sources.insert(shape(word, false).digest);
      }
    }
    std::uint64_t label = 6;
    for (const std::uint64_t source : sources) label = mix(label, source);
    return label;
  }

  TermShape combine(TermId id, bool through_phis) {
    const Term& term = terms_[id];
    TermShape result;
    for (const TermId operand : term.operands) {
      for (const auto& [source, offset] : shape(operand, through_phis).anchors) {
        int& lowest = result.anchors.try_emplace(source, offset).first->second;
        lowest = std::min(lowest, offset);
      }
    }
    std::vector<std::uint64_t> digests;
    for (const TermId operand : term.operands)
      digests.push_back(placed(shape(operand, through_phis), result));
    const bool commutes = (term.kind >= TermKind::add && term.kind <= TermKind::fused) ||
                          (term.kind == TermKind::opaque && term.number == 0);
    if (commutes) std::sort(digests.begin(), digests.begin() + 2);
    result.digest = mix(mix(static_cast<int>(term.kind), static_cast<int>(term.format)),
                        text_digest(term.name) + (term.flushes ? 1 : 0));
    for (const std::uint64_t digest : digests) result.digest = mix(result.digest, digest);
    while (result.anchors.size() > max_anchors) result.anchors.erase(result.anchors.begin());
    return result;
  }

  /// Returns an operand's digest, mixed with the positions of its inputs among those of the whole
  /// operation.
  static std::uint64_t placed(const TermShape& operand, const TermShape& whole) {
    std::uint64_t digest = operand.digest;
    for (const auto& [source, offset] : operand.anchors) {
      const auto own = whole.anchors.find(source);
      const auto rank = std::distance(whole.anchors.lower_bound({source.label, 0}), own);
      digest = mix(mix(digest, rank), offset - own->second);
    }
    return digest;
  }

  Trace& trace_;
  Terms& terms_;
  Function code_;
  const std::vector<int>& parts_;
  std::map<TermId, std::size_t> producers_;
  std::array<std::map<TermId, TermShape>, 2> shapes_;
  int part_ = 0;
  int depth_ = 0;
};

/// Returns the constant operands as text. A subtraction is modelled as adding the negated operand,
/// so the sign of its constant is dropped.
std::string literals_of(const Terms& terms, const Instruction& instruction, TermId value) {
  Strings literals;
  const Term& operation = terms[value];
  if (operation.kind == TermKind::round || instruction.operation == Operation::math_call) return {};
  for (const TermId operand : operation.operands) {
    if (terms[operand].kind != TermKind::constant) continue;
    const bool subtracted =
        has_text(lower_case(instruction.mnemonic), "sub") && operation.kind == TermKind::add;
    const long double number = terms.value_of(operand);
    // The first copy of an unrolled sum adds to 0, and should fold with the others.
    if (number == 0 && (operation.kind == TermKind::add || operation.kind == TermKind::fused))
      continue;
    literals.push_back(
        constant_text(terms[operand].format, subtracted ? std::abs(number) : number));
  }
  std::sort(literals.begin(), literals.end());
  return join(literals, ", ");
}

void trace_part_of_function(std::span<Instruction> code, const std::vector<int>& parts) {
  if (!is_traceable(code[0].view)) {
    // Without data flow, an operation is known only by its kind.
    for (std::size_t at = 0; at < code.size(); ++at) {
      if (parts[at] != 0)
        code[at].shapes = {std::hash<std::string>()(code[at].mnemonic + code[at].callee)};
    }
    return;
  }
  Trace trace = trace_function(code);
  std::stable_sort(trace.results.begin(), trace.results.end(),
                   [&](const Result& a, const Result& b) {
                     return parts[a.instruction] < parts[b.instruction];
                   });
  TermShaper shaper(trace, code, parts);
  for (const Result& result : trace.results) {
    if (parts[result.instruction] == 0) continue;
    Instruction& instruction = code[result.instruction];
    if (instruction.shapes.empty())
      instruction.literals = literals_of(trace.terms, instruction, result.value);
    const std::uint64_t shape = shaper.digest(result.value, parts[result.instruction]);
    if (!contains(instruction.shapes, shape)) instruction.shapes.push_back(shape);
  }
}

}  // namespace

void trace_parts(Instructions& code, const std::function<int(const Instruction&)>& part_of) {
  for (const Function function : functions_of(code)) {
    const std::span<Instruction> own(&code[function.data() - code.data()], function.size());
    std::vector<int> parts;
    bool wanted = false;
    for (Instruction& instruction : own) {
      const bool floating = instruction.operation > Operation::move || instruction.spill;
      parts.push_back(floating && !std::exchange(instruction.traced, true) ? part_of(instruction)
                                                                           : 0);
      wanted |= parts.back() != 0;
    }
    if (wanted) trace_part_of_function(own, parts);
  }
}

std::uint64_t signature(const Instructions& code) {
  Instructions traced = code;
  trace_parts(traced, [](const Instruction&) { return 1; });
  std::set<std::uint64_t> shapes;
  for (const Instruction& instruction : traced) {
    shapes.insert(instruction.shapes.begin(), instruction.shapes.end());
    // A change of sign shows in the shapes that it feeds, but it may feed none.
    if (instruction.operation == Operation::sign) shapes.insert(0);
  }
  std::uint64_t digest = 0;
  for (const std::uint64_t shape : shapes) digest = mix(digest, shape);
  return digest;
}

Instructions on_lines(const Instructions& code, const std::vector<SourceLine>& lines) {
  const auto wanted = [&](const Instruction& instruction) {
    return std::find_first_of(instruction.lines.begin(), instruction.lines.end(), lines.begin(),
                              lines.end()) != instruction.lines.end();
  };
  Instructions kept;
  for (const Function function : functions_of(code)) {
    if (std::none_of(function.begin(), function.end(), wanted)) continue;
    Instructions whole(function.begin(), function.end());
    trace_parts(whole, wanted);
    for (Instruction& instruction : whole) {
      instruction.jump = 0;
      if (wanted(instruction)) kept.push_back(std::move(instruction));
    }
  }
  return kept;
}

}  // namespace fpmatrix::code
