#include <set>

#include "driver/code/amdgpu/amdgpu.hpp"
#include "driver/code/syntax.hpp"
#include "support/files.hpp"

namespace fpmatrix::code {
namespace {

Operation amdgpu_operation(std::string_view stem) {
  if (starts_with_any(stem, {"fma", "div_fmas"})) return Operation::fused;
  if (starts_with_any(stem, {"add", "sub"})) return Operation::add;
  // mad and mac round their product, so they are not fused.
  if (starts_with_any(stem, {"mul", "mad", "mac", "ldexp", "div_scale"}))
    return Operation::multiply;
  if (starts_with_any(stem, {"rcp", "div_fixup"})) return Operation::divide;
  if (starts_with_any(stem, {"sqrt", "rsq"})) return Operation::square_root;
  if (starts_with_any(stem, {"exp", "log", "sin", "cos"})) return Operation::elementary;
  if (stem.starts_with("cmp")) return Operation::compare;
  if (starts_with_any(stem, {"min", "max", "med"})) return Operation::min_max;
  return starts_with_any(stem, {"cvt", "rndne", "trunc", "floor", "ceil"}) ? Operation::convert
                                                                           : Operation::none;
}

void classify_amdgpu(Instruction& instruction) {
  std::string_view stem = instruction.mnemonic;
  if (stem == "s_barrier") instruction.operation = Operation::exchange;
  if (stem.starts_with("s_cbranch")) instruction.flow = Flow::branch;
  if (stem == "s_branch" || stem == "s_endpgm") instruction.flow = Flow::leave;
  for (const int bits : {16, 64, 32}) {
    if (has_text(stem, "_f" + std::to_string(bits))) instruction.format_bits = bits;
  }
  if (instruction.format_bits == 0 || !take_prefix(stem, "v_")) return;
  if (take_prefix(stem, "pk_")) instruction.lanes = 2;
  instruction.operation = amdgpu_operation(stem);
  instruction.approximate = instruction.operation >= Operation::divide &&
                            instruction.operation <= Operation::elementary &&
                            !stem.starts_with("div");
}

class AmdgpuReader {
 public:
  Listing read(std::string_view text) {
    while (!text.empty()) {
      std::string_view line = take_until(text, '\n');
      line = trim(take_until(line, ';'));
      std::string_view rest = line;
      const std::string_view word = take_word(rest);
      if (word == ".file") {
        read_file_name(rest);
      } else if (word == ".loc") {
        const std::string& file = files_[leading_number(take_word(rest))];
        place_ = {{file, static_cast<int>(leading_number(take_word(rest)))}, 0};
        place_.second = leading_number(take_word(rest));
      } else if (word == ".type" && rest.ends_with("@function")) {
        begin_function(std::string(trim(take_until(rest, ','))));
      } else if (word == ".amdhsa_float_denorm_mode_32" && trim(rest) == "0" && code_ != nullptr) {
        for (Instruction& one : *code_) one.flushes = one.format_bits == 32;
      } else if (word.starts_with(".Lfunc_end")) {
        end_function();
      } else if (code_ != nullptr && !word.empty() && word[0] != '.' && !word.ends_with(':')) {
        add(line, word);
      }
    }
    return std::move(listing_);
  }

 private:
  using Place = std::pair<SourceLine, std::int64_t>;  ///< A line and a column.

  /// Parses `1 "folder" "name" md5 ...`, in which the folder is optional.
  void read_file_name(std::string_view operands) {
    const Words parts = split(operands, '"');
    if (parts.size() < 3) return;
    const fs::path file = parts.size() > 3 ? fs::path(parts[1]) / parts[3] : fs::path(parts[1]);
    files_[leading_number(trim(parts[0]))] = file.lexically_normal();
  }

  void begin_function(const std::string& symbol) {
    code_ = &(listing_.functions[symbol] = {});
    places_.clear();
  }

  void add(std::string_view line, std::string_view mnemonic) {
    Instruction& instruction = code_->emplace_back(
        Instruction{.text = single_spaced(line), .mnemonic = std::string(mnemonic)});
    // The suffix names only the encoding.
    if (mnemonic.ends_with("_e32") || mnemonic.ends_with("_e64"))
      instruction.mnemonic.resize(mnemonic.size() - 4);
    instruction.view = View::amdgpu;
    instruction.entry = code_->size() == 1;
    instruction.lines = {place_.first};
    classify_amdgpu(instruction);
    places_.push_back(place_);
  }

  /// Marks the steps of a division, which share its place in the source, and of library routines.
  void end_function() {
    if (code_ == nullptr) return;
    std::set<Place> divisions;
    for (std::size_t k = 0; k < code_->size(); ++k) {
      if ((*code_)[k].mnemonic.starts_with("v_div_fixup")) divisions.insert(places_[k]);
    }
    for (std::size_t k = 0; k < code_->size(); ++k) {
      Instruction& one = (*code_)[k];
      const bool is_step = one.operation != Operation::divide || one.approximate;
      const bool is_in_library = has_text(places_[k].first.file, "__clang_hip") && !one.approximate;
      one.internal = one.operation != Operation::none && is_step &&
                     (is_in_library || divisions.contains(places_[k]));
    }
    code_ = nullptr;
  }

  Listing listing_{View::amdgpu};
  Instructions* code_ = nullptr;
  std::vector<Place> places_;  ///< That of each instruction of the function.
  std::map<std::int64_t, std::string> files_;
  Place place_;
};

}  // namespace

Listing parse_amdgpu(std::string_view text) {
  return AmdgpuReader().read(text);
}

}  // namespace fpmatrix::code
