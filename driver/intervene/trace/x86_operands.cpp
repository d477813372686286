#include "driver/intervene/trace/x86_operands.hpp"

#include <set>

#include "driver/code/x86/x86.hpp"
#include "driver/intervene/assembly/math_calls.hpp"

namespace fpmatrix::assembly {
namespace {

using code::is_one_of;
using trace::Kind;

/// What a comparison of x with y asks, whichever answer it acts on.
enum class Question { x_less, y_less, equal };

std::optional<Question> question_of(std::string_view condition) {
  condition = condition.substr(0, condition.find('_'));
  if (is_one_of(condition, {"b", "c", "nae", "ae", "nb", "nc", "lt", "nlt", "ge", "nge"}))
    return Question::x_less;
  if (is_one_of(condition, {"a", "nbe", "be", "na", "le", "nle", "gt", "ngt"}))
    return Question::y_less;
  if (is_one_of(condition, {"e", "z", "ne", "nz", "eq", "neq"})) return Question::equal;
  return std::nullopt;
}

/// Returns the questions that the instructions after a comparison ask of its flags.
std::set<Question> questions_after(std::span<const Statement> statements) {
  std::set<Question> questions;
  for (const Statement& next : statements) {
    std::string_view name = next.mnemonic;
    if (!next.is_instruction()) continue;
    if (name.starts_with("jmp") || has_text(name, "comis")) break;
    const bool is_move = code::take_prefix(name, "cmov");
    if (is_move || code::take_prefix(name, "j") || code::take_prefix(name, "set")) {
      // clang adds the size of the operands to a conditional move.
      if (is_move && !question_of(name)) name.remove_suffix(1);
      if (const auto question = question_of(name)) questions.insert(*question);
    } else if (code::starts_with_any(name, {"adc", "sbb"})) {
      questions.insert(Question::x_less);
      break;
    } else if (!code::starts_with_any(name, {"mov", "lea", "push", "pop", "nop"}) &&
               !has_text(next.operands, "mm")) {
      break;
    }
  }
  return questions;
}

std::set<Question> questions_of_mask(std::string_view stem, std::string_view immediate) {
  static const code::Words conditions =
      split("eq lt le - neq nlt nle - eq nge ngt - neq ge gt -", ' ');
  code::take_prefix(stem, "cmp");
  if (stem.empty()) stem = conditions[code::leading_number(immediate.substr(1)) & 15];
  const auto question = question_of(stem);
  return question ? std::set{*question} : std::set<Question>();
}

trace::Field real_field(int bits) {
  return {static_cast<std::uint8_t>(bits / 8)};
}

std::optional<TracedOperands> traced_call(const Statement& call) {
  const auto routine = math_routine_named(callee_of(call));
  if (!routine || routine->kind == MathRoutine::Kind::sincos || !call.mnemonic.starts_with("call"))
    return std::nullopt;
  const int bytes = routine->lanes * routine->lane_bytes;
  code::Words registers = bytes == 64   ? code::Words{"%zmm0", "%zmm1"}
                          : bytes == 32 ? code::Words{"%ymm0", "%ymm1"}
                                        : code::Words{"%xmm0", "%xmm1"};
  registers.resize(routine->arguments);
  const bool decides = routine->kind == MathRoutine::Kind::to_integer;
  TracedOperands traced{{decides ? Kind::to_integer : Kind::function, routine->lanes},
                        registers,
                        registers[0],
                        routine->name};
  traced.site.result = real_field(8 * routine->lane_bytes);
  std::fill_n(traced.site.operands.begin(), routine->arguments, traced.site.result);
  return traced;
}

/// Fills in a conversion. Returns false for one from an integer or to or from half precision.
bool describe_conversion(std::string_view name, const code::Words& operands,
                         TracedOperands& traced) {
  traced.operands = {operands.front()};
  traced.name = "integer";
  traced.site.kind = Kind::to_integer;
  if (code::starts_with_any(name, {"round", "rndscale"})) return true;
  const std::size_t two = name.find('2');
  const std::string_view from = name.substr(two - 2, 2);
  const std::string_view to = name.substr(two + 1, 2);
  if (!is_one_of(from, {"ss", "sd", "ps", "pd"})) return false;
  traced.site.operands[0] = real_field(from[1] == 's' ? 32 : 64);
  if (is_one_of(to, {"ss", "sd", "ps", "pd"})) {
    traced.site.kind = Kind::function;
    traced.name = to[1] == 's' ? "float" : "double";
    return true;
  }
  const bool is_long =
      to == "si" && traced.result.starts_with("%r") && !traced.result.ends_with('d');
  traced.site.result = {static_cast<std::uint8_t>(is_long ? 8 : 4), true};
  return is_one_of(to, {"si", "dq"});
}

bool describe_comparison(const std::set<Question>& questions, TracedOperands& traced) {
  if (questions.empty()) return false;
  const Question question = *questions.begin();
  traced.site.kind = questions.size() > 1          ? Kind::order
                     : question == Question::equal ? Kind::equal
                                                   : Kind::less;
  if (traced.site.kind == Kind::less && question == Question::y_less)
    std::swap(traced.operands[0], traced.operands[1]);
  traced.site.result = {};
  return true;
}

}  // namespace

std::optional<TracedOperands> traced_operands(std::span<const Statement> statements) {
  using code::Operation;
  const Statement& instruction = statements.front();
  if (!callee_of(instruction).empty()) return traced_call(instruction);
  const code::Instruction read = instruction.classified();
  const std::string_view stem = code::vector_form(read.mnemonic).stem;
  if (read.x87 || read.format_bits < 32 || has_text(read.text, "{%k") ||
      has_text(read.text, "sae}") || read.operation < Operation::add ||
      is_one_of(stem, {"hadd", "hsub", "dp", "fpclass"}))
    return std::nullopt;
  code::Words operands = code::split_operands(instruction.operands);
  const std::string_view immediate = operands.front();
  if (immediate.starts_with('$')) operands.erase(operands.begin());
  // AT&T syntax puts the right operand first. The left one follows, and may be the result too.
  TracedOperands traced{{Kind::add, read.lanes}, {operands.at(1), operands[0]}, operands.back()};
  trace::Site& site = traced.site;
  site.result = site.operands[0] = real_field(read.format_bits);
  bool is_traced = true;
  if (read.operation == Operation::square_root || read.approximate) {
    site.kind = Kind::function;
    traced.operands = {operands[0]};
    traced.name = stem.starts_with("sqrt") ? "sqrt" : "estimate";
  } else if (read.operation == Operation::multiply || read.operation == Operation::divide) {
    site.kind = Kind::multiply;
  } else if (read.operation == Operation::fused) {
    site.kind = Kind::fused;
    is_traced = operands.size() == 3;
    traced.operands = stem.ends_with("132") ? code::Words{operands.back(), operands[0], operands[1]}
                      : stem.ends_with("213")
                          ? code::Words{operands[1], operands.back(), operands[0]}
                          : code::Words{operands[1], operands[0], operands.back()};
  } else if (read.operation == Operation::compare) {
    is_traced = describe_comparison(stem.ends_with("comi") ? questions_after(statements.subspan(1))
                                                           : questions_of_mask(stem, immediate),
                                    traced);
  } else if (read.operation == Operation::convert) {
    is_traced = describe_conversion(instruction.mnemonic.substr(read.mnemonic[0] == 'v' ? 1 : 0),
                                    operands, traced);
  } else {
    is_traced = read.operation == Operation::add;
  }
  const std::uint8_t lane_bytes = site.operands[0].lane_bytes;
  for (std::size_t k = 0; k < traced.operands.size(); ++k)
    site.operands[k] = {lane_bytes, false, has_text(traced.operands[k], "{1to")};
  return is_traced ? std::optional(traced) : std::nullopt;
}

}  // namespace fpmatrix::assembly
