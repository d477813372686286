#include "driver/code/x86/x86_steps.hpp"

namespace fpmatrix::code {
namespace {

/// Returns "and", "or" or "xor" for a bitwise instruction of any type, or else an empty string.
std::string_view bitwise_name(std::string_view stem) {
  if (take_prefix(stem, "p") && stem != "and" && !take_suffix(stem, "d")) take_suffix(stem, "q");
  return is_one_of(stem, {"and", "or", "xor"}) ? stem : std::string_view();
}

TermIds slice(TermIds words, int start, int count) {
  words.resize(start + count, Terms::junk);
  return {words.begin() + start, words.end()};
}

}  // namespace

Words X86Stepper::vector_sources(std::size_t count) const {
  Words sources(operands_.end() - std::min(count, operands_.size()), operands_.end());
  sources.resize(count, operands_[0]);
  return sources;
}

void X86Stepper::put_scalar(TermIds words, std::string_view kept) {
  const TermIds old = fetch(kept, 4);
  words.insert(words.end(), old.begin() + std::ssize(words), old.end());
  put(operands_[0], words);
}

void X86Stepper::step_vector() {
  std::string_view name = instruction_->mnemonic;
  take_prefix(name, "v");
  control_ = -1;
  if (!operands_.empty() && operands_.back().starts_with('$')) {
    control_ = static_cast<int>(leading_number(operands_.back().substr(1)) & 255);
    operands_.pop_back();
  }
  if (operands_.empty()) return;
  const int words = std::max(widest_register(instruction_->text) / 32, 4);
  const bool rounds_otherwise = has_text(instruction_->text, "sae}");
  if (!rounds_otherwise && (move_vector(name, words) || convert_vector(name, words) ||
                            compute_vector(vector_form(name), words))) {
    return;
  }
  TermIds inputs;
  const bool reads_target =
      !instruction_->mnemonic.starts_with('v') || has_text(name, "tern") || has_text(name, "fm");
  for (std::size_t at = reads_target ? 0 : 1; at < operands_.size(); ++at) {
    if (operands_[at].starts_with('{')) continue;
    append(inputs,
           fetch(operands_[at], width_of(operands_[at]) != 0 ? width_of(operands_[at]) : words));
  }
  const int written = width_of(operands_[0]) != 0 ? width_of(operands_[0]) : words;
  const TermIds result = machine_.opaque(written, name, inputs);
  if (instruction_->operation > Operation::move) machine_.compute(terms_[result[0]]);
  if (!starts_with_any(name, {"ptest", "test"})) put(operands_[0], result);
}

bool X86Stepper::move_vector(std::string_view name, int words) {
  const std::string_view target = operands_[0];
  const std::string_view source = operands_.back();
  if (starts_with_any(name, {"movap", "movup", "movdq", "movnt", "lddqu"})) {
    put(target, fetch(source, words));
  } else if (is_one_of(name, {"movss", "movsd", "movd", "movq"})) {
    TermIds moved = fetch(source, name == "movss" || name == "movd" ? 1 : 2);
    if (name.size() == 5 && !is_memory(source) && !is_memory(target)) {
      put_scalar(moved, vector_sources(2)[0]);
      return true;
    }
    if (width_of(target) == 4) moved.resize(4, terms_.integer(0));
    put(target, moved);
  } else if (is_one_of(name, {"movlps", "movlpd", "movhps", "movhpd"}) && is_memory(target)) {
    put(target, slice(fetch(source, 4), name[3] == 'h' ? 2 : 0, 2));
  } else if (starts_with_any(name, {"extract", "pextrd", "pextrq"}) && control_ >= 0) {
    const bool half = name.ends_with("x8") || name.ends_with("64x4");
    const int count = name == "pextrq"                          ? 2
                      : name == "pextrd" || name == "extractps" ? 1
                      : half                                    ? 8
                                                                : 4;
    put(target, slice(fetch(source, words), control_ * count % words, count));
  } else if (const auto logic = bitwise_name(vector_form(name).stem); !logic.empty()) {
    const Words sources = vector_sources(2);
    TermIds result = fetch(sources[0], words);
    const TermIds other = fetch(sources[1], words);
    for (int at = 0; at < words; ++at) {
      result[at] = logic == "xor" && sources[0] == sources[1]
                       ? terms_.integer(0)
                       : terms_.bitwise(std::string(logic), result[at], other[at]);
    }
    put(target, result);
  } else {
    std::vector<TermIds> sources;
    for (const std::string_view operand : operands_) sources.push_back(fetch(operand, words));
    // For a memory source, insertps ignores the bits of the immediate that select the lane.
    const int control = name == "insertps" && is_memory(source) ? control_ & 63 : control_;
    const auto result = shuffle_words(terms_, name, words, sources, control);
    if (result) put(target, *result);
    return result.has_value();
  }
  return true;
}

bool X86Stepper::convert_vector(std::string_view name, int words) {
  if (!take_prefix(name, "cvt")) return false;
  const bool widens = starts_with_any(name, {"ss2sd", "ps2pd"});
  const bool narrows = starts_with_any(name, {"sd2ss", "pd2ps"});
  take_prefix(name, "t");
  if (starts_with_any(name, {"ss2si", "sd2si", "ss2usi", "sd2usi"})) {
    const TermFormat format = format_of_bits(instruction_->format_bits);
    machine_.compute({.kind = TermKind::call,
                      .operands = {terms_.read(format, fetch(operands_.back(), 2))},
                      .name = "integer"});
    put(operands_[0], machine_.fresh(width_of(operands_[0])));
    return true;
  }
  if (starts_with_any(name, {"si2s", "usi2s"})) {
    const TermFormat format = format_of_bits(instruction_->format_bits);
    const TermId value = machine_.compute(
        {.kind = TermKind::foreign, .format = format, .operands = machine_.fresh(1, "integer")});
    put_scalar(terms_.words_of(format, value), vector_sources(2)[0]);
    return true;
  }
  if ((!widens && !narrows) || has_text(operands_.back(), "{1to")) return false;
  const TermFormat from = widens ? TermFormat::single : TermFormat::binary64;
  const TermFormat to = widens ? TermFormat::binary64 : TermFormat::single;
  const bool packed = name[0] == 'p';
  // With a memory source, only the destination or the suffix shows how many lanes are narrowed.
  const bool doubled =
      narrows && is_memory(operands_.back()) && (words == 8 || name.ends_with('y'));
  const int lanes = !packed ? 1 : doubled ? words : words / 2;
  const TermIds source = fetch(operands_.back(), lanes * words_in(from));
  TermIds result;
  for (int lane = 0; lane < lanes; ++lane) {
    const TermId value =
        terms_.round(to, terms_.read(from, std::span(source).subspan(lane * words_in(from))));
    if (narrows && terms_[value].kind == TermKind::round) machine_.compute(terms_[value]);
    append(result, terms_.words_of(to, value));
  }
  if (packed) {
    result.resize(width_of(operands_[0]), terms_.integer(0));
    put(operands_[0], result);
  } else {
    put_scalar(result, vector_sources(2)[0]);
  }
  return true;
}

TermId X86Stepper::lane_result(std::string_view stem, TermFormat format, const TermIds& inputs,
                               int lane) {
  Term operation{TermKind::call, format, inputs};
  const bool even = lane % 2 == 0;
  const bool subtracts = has_text(stem, "addsub")   ? even
                         : has_text(stem, "subadd") ? !even
                                                    : has_text(stem, "sub");
  if (stem.starts_with("fm") || stem.starts_with("fnm")) {
    operation.kind = TermKind::fused;
    if (stem.ends_with("132")) operation.operands = {inputs[0], inputs[2], inputs[1]};
    if (stem.ends_with("231")) operation.operands = {inputs[1], inputs[2], inputs[0]};
    if (stem[1] == 'n') operation.operands[0] = terms_.negate(operation.operands[0]);
  } else if (has_text(stem, "add") || has_text(stem, "sub")) {
    operation.kind = TermKind::add;
  } else if (is_one_of(stem, {"mul", "div", "sqrt"})) {
    operation.kind = stem == "mul"   ? TermKind::multiply
                     : stem == "div" ? TermKind::divide
                                     : TermKind::square_root;
  } else {
    operation.name = stem;
  }
  if (subtracts) operation.operands.back() = terms_.negate(operation.operands.back());
  return machine_.compute(operation);
}

bool X86Stepper::compute_vector(const VectorForm& form, int words) {
  const Operation operation = instruction_->operation;
  if (form.format_bits < 32 || operation < Operation::add || operation > Operation::min_max ||
      operation == Operation::elementary || is_one_of(form.stem, {"dp", "range", "fpclass"})) {
    return false;
  }
  const TermFormat format = format_of_bits(form.format_bits);
  const int size = words_in(format);
  if (!form.packed) words = size;
  const bool unary = operation == Operation::square_root || form.stem.starts_with("rcp");
  const Words sources = vector_sources(operation == Operation::fused ? 3 : unary ? 1 : 2);
  std::vector<TermIds> contents;
  for (const std::string_view source : sources) contents.push_back(fetch(source, words));
  TermIds result;
  for (int at = 0; at < words; at += size) {
    TermIds inputs;
    for (const TermIds& content : contents)
      inputs.push_back(terms_.read(format, std::span(content).subspan(at)));
    if (form.stem == "hadd" || form.stem == "hsub") {
      const auto pair = std::span(contents[at % 4 / 2]).subspan(at / 4 * 4 + at % 2 * 2);
      inputs = {terms_.read(format, pair), terms_.read(format, pair.subspan(size))};
    }
    if (form.stem.ends_with("comi")) {
      machine_.compute({.kind = TermKind::call, .operands = inputs, .name = "compare"});
      return true;
    }
    const TermId value = lane_result(form.stem, format, inputs, at / size);
    // A comparison gives a bit mask, which is not a floating-point value.
    append(result, operation == Operation::compare ? machine_.opaque(size, "mask", {value})
                                                   : terms_.words_of(format, value));
  }
  if (form.packed) {
    put(operands_[0], result);
  } else {
    put_scalar(result, operation == Operation::fused ? operands_[0] : vector_sources(2)[0]);
  }
  return true;
}

}  // namespace fpmatrix::code
