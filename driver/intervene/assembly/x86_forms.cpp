#include "driver/intervene/assembly/x86_forms.hpp"

#include <fmt/format.h>

#include <regex>

#include "driver/code/reader.hpp"
#include "driver/intervene/assembly/x86_frame.hpp"

namespace fpmatrix::assembly {
namespace {

// The places in the frame of three vectors and two general registers.
constexpr int scratch_at = 0;
constexpr int result_at = 64;
constexpr int other_result_at = 128;
constexpr int general_at = 192;

std::string keeping_general_registers(const std::string& code) {
  return op("movq %rax, {}(%rsp)", general_at) + op("movq %rcx, {}(%rsp)", general_at + 8) + code +
         op("movq {}(%rsp), %rax", general_at) + op("movq {}(%rsp), %rcx", general_at + 8);
}

/// An arithmetic instruction, such as `vfmadd231pd (%rax), %zmm1, %zmm2{%k1}{z}`.
struct VectorInstruction {
  VectorInstruction(const Statement& instruction, int register_bytes)
      : type(instruction.mnemonic.substr(instruction.mnemonic.size() - 2)),
        prefix(instruction.mnemonic.starts_with('v') ? "v" : ""),
        saved_bytes(prefix.empty() ? 16 : register_bytes) {
    for (const auto operand : code::split_operands(instruction.operands)) {
      sources.emplace_back(operand);
    }
    const std::string last = sources.back();
    sources.pop_back();
    const std::size_t brace = std::min(last.find('{'), last.size());
    target = trim(last.substr(0, brace));
    mask = last.substr(brace);
    const auto is_taken = [&](int number) {
      const std::string name = fmt::format("mm{}", number);
      return target.ends_with(name) || std::any_of(sources.begin(), sources.end(),
                                                   [&](auto& one) { return one.ends_with(name); });
    };
    while (is_taken(scratch_number)) --scratch_number;
  }

  [[nodiscard]] bool is_scalar() const { return type[0] == 's'; }
  [[nodiscard]] std::string scratch() const {
    return vector_register(bytes_of(target), scratch_number);
  }
  /// A masked instruction must not read the memory of the lanes that are masked out.
  [[nodiscard]] std::string zeroing_mask() const {
    return mask.empty() || has_text(mask, "{z}") ? mask : mask + "{z}";
  }
  [[nodiscard]] std::string ones_label() const { return fmt::format(".Lfpm_ones_{}", type[1]); }
  [[nodiscard]] std::string ones() const { return ones_label() + "(%rip)"; }
  [[nodiscard]] std::string ones_data() const {
    return fmt::format("\t.section .rodata\n\t.balign 64\n{}:\n\t.rept 16\n\t{}\n\t.endr\n",
                       ones_label(),
                       type[1] == 'd' ? ".quad 0x3ff0000000000000" : ".long 0x3f800000");
  }
  [[nodiscard]] std::string store(const std::string& from, int offset) const {
    return op("{}movups {}, {}(%rsp)", prefix, from, offset);
  }
  [[nodiscard]] std::string load(int offset, const std::string& to) const {
    return op("{}movups {}(%rsp), {}", prefix, offset, to);
  }
  [[nodiscard]] std::string keeping_scratch(const std::string& code) const {
    const std::string whole = vector_register(saved_bytes, scratch_number);
    return store(whole, scratch_at) + code + load(scratch_at, whole);
  }

  std::string type;    ///< "sd", "ps", ...
  std::string prefix;  ///< "v" for AVX.
  int saved_bytes;
  Strings sources;
  std::string target;
  std::string mask;
  int scratch_number = 15;
};

/// Returns assembly that runs both forms and compares their results word by word. It subtracts with
/// `lea` and tests with `jrcxz`, which do not change the flags.
std::string comparing(const Statement& instruction, const VectorInstruction& parts,
                      const std::string& off, const std::string& label,
                      const std::string& on_difference) {
  std::string comparison;
  const int bytes = parts.is_scalar() ? 8 : bytes_of(parts.target);
  for (int at = 0; at < bytes; at += 8) {
    comparison += op("movq {}(%rsp), %rax", result_at + at) +
                  op("movq {}(%rsp), %rcx", other_result_at + at) + op("notq %rcx") +
                  op("leaq 1(%rax,%rcx), %rcx") + op("jrcxz {}_same{}", label, at) +
                  op("jmp {}_differs", label) + fmt::format("{}_same{}:\n", label, at);
  }
  comparison +=
      op("jmp {}_compared", label) + label + "_differs:\n" + on_difference + label + "_compared:\n";
  return in_frame(parts.store(parts.target, result_at) + original_in_frame(instruction) +
                  parts.store(parts.target, other_result_at) + parts.load(result_at, parts.target) +
                  off + parts.store(parts.target, result_at) +
                  keeping_general_registers(comparison));
}

/// Returns the unfused form of an FMA. A multiplication rounds the product. The same kind of FMA
/// then multiplies it by one and adds, which preserves the signs, the alternation of addsub and the
/// mask. Returns an empty string if that needs a scratch register and `is_in_frame` is false.
std::string unfused(std::string_view mnemonic, const VectorInstruction& parts, bool is_in_frame) {
  const std::string_view stem = mnemonic.substr(0, mnemonic.size() - 5);
  const std::string_view order = mnemonic.substr(mnemonic.size() - 5, 3);
  const std::string first = is_in_frame ? from_frame(parts.sources[0]) : parts.sources[0];
  const std::string& second = parts.sources[1];
  const std::string& target = parts.target;
  const auto multiply = [&](auto& one, auto& other, const std::string& to) {
    return op("vmul{} {}, {}, {}", parts.type, one, other, to);
  };
  const auto add = [&](const char* form, const std::string& one, const std::string& other) {
    return op("{}{}{} {}, {}, {}{}", stem, form, parts.type, one, other, target, parts.mask);
  };
  // 132 is target * first + second, 213 is second * target + first, 231 is second * first + target.
  const std::string& addend = order == "132" ? second : order == "213" ? first : target;
  const std::string& factor = order == "213" ? second : first;
  const bool adds_register = addend.starts_with('%') && !has_text(addend, ":");
  if (addend != target && adds_register) {
    return multiply(factor, target, target + parts.mask) + add("132", parts.ones(), addend);
  }
  if (!is_in_frame) return "";
  const std::string scratch = parts.scratch();
  if (addend == target) {
    return parts.keeping_scratch(
        multiply(factor, order == "231" ? second : target, scratch + parts.zeroing_mask()) +
        add("231", parts.ones(), scratch));
  }
  return parts.keeping_scratch(multiply(factor, target, target + parts.mask) +
                               op("vmovups {}, {}", parts.ones(), scratch) +
                               add("213", addend, scratch));
}

/// Returns assembly that computes 1/x or 1/sqrt(x), correctly rounded at each step.
std::string exact_quotient(std::string_view mnemonic, const VectorInstruction& parts) {
  const bool avx = !parts.prefix.empty();
  const std::string scratch = parts.scratch();
  const auto into_scratch = [&](const char* name, const std::string& operand, bool is_binary) {
    return op("{}{}{} {}, {}{}{}", parts.prefix, name, parts.type, operand,
              avx && is_binary ? scratch + ", " : "", scratch, parts.zeroing_mask());
  };
  std::string divisor = from_frame(parts.sources[0]);
  std::string code;
  if (has_text(mnemonic, "sqrt")) {
    code = into_scratch("sqrt", divisor, parts.is_scalar()) + parts.store(scratch, result_at);
    divisor = fmt::format("{}(%rsp)", result_at);
  }
  if (!avx && !parts.is_scalar() && !code.empty()) {
    // A packed SSE operand in memory must be aligned, and the frame may not be.
    return parts.keeping_scratch(code + op("movups {}, {}", parts.ones(), parts.target) +
                                 op("divps {}, {}", scratch, parts.target));
  }
  code += op("{}movups {}, {}", parts.prefix, parts.ones(), scratch) +
          into_scratch("div", divisor, true);
  const std::string upper = parts.is_scalar() && avx ? parts.sources[1] + ", " : "";
  return parts.keeping_scratch(code + op("{}mov{}{} {}, {}{}{}", parts.prefix,
                                         parts.is_scalar() ? "" : "a", parts.type, scratch, upper,
                                         parts.target, parts.mask));
}

/// Returns whether the instruction calls a vector maths routine, or loads its address for a later
/// call.
bool names_vector_routine(const Statement& instruction) {
  std::string_view name = instruction.operands;
  if (name.starts_with('*') || name.starts_with('$')) name.remove_prefix(1);
  name = name.substr(0, name.find_first_of("@(,"));
  return code::starts_with_any(name, {"_ZGVb", "_ZGVc", "_ZGVd", "_ZGVe", "__svml_"}) &&
         code::is_math_routine(name);
}

/// Returns a replacement for a libmvec routine, such as _ZGVdN4vv_pow, that calls the scalar
/// function for each lane. Returns nothing if the routine is not supported.
std::optional<std::string> scalar_routine(const std::string& callee, const std::string& label) {
  static const std::regex vector_name(R"(_ZGV[bcde]N(\d+)(v{1,2})_(?:__)?(\w+?)(?:_finite)?)");
  std::smatch match;
  if (!std::regex_match(callee, match, vector_name)) return std::nullopt;
  const std::string name = match[3];
  const int lane_bytes = name.ends_with('f') && name != "erf" ? 4 : 8;
  const int bytes = std::stoi(match[1]) * lane_bytes;
  const int arguments = static_cast<int>(match.length(2));
  if (bytes > (callee[4] == 'b' ? 16 : callee[4] == 'e' ? 64 : 32)) return std::nullopt;
  const char* prefix = callee[4] == 'b' ? "" : "v";
  const char* move = lane_bytes == 4 ? "movss" : "movsd";
  std::string code = "\t.text\n" + label + ":\n" + op("subq $136, %rsp");
  for (int k = 0; k < arguments; ++k) {
    code += op("{}movups {}, {}(%rsp)", prefix, vector_register(bytes, k), 64 * k);
  }
  if (bytes > 16) code += op("vzeroupper");
  for (int at = 0; at < bytes; at += lane_bytes) {
    for (int k = 0; k < arguments; ++k) code += op("{} {}(%rsp), %xmm{}", move, 64 * k + at, k);
    code += op("call {}@PLT", name) + op("{} %xmm0, {}(%rsp)", move, at);
  }
  return code + op("{}movups (%rsp), {}", prefix, vector_register(bytes, 0)) +
         op("addq $136, %rsp") + op("ret");
}

/// Returns assembly that runs the instruction with flush-to-zero and denormals-are-zero set. The
/// exception flags that it raises stay set.
std::string flushing(const Statement& instruction) {
  const std::string set_modes = op("stmxcsr (%rsp)") + op("stmxcsr 4(%rsp)") + op("pushfq") +
                                op("orl $0x8040, 12(%rsp)") + op("popfq") + op("ldmxcsr 4(%rsp)");
  const std::string restore_modes = op("stmxcsr 4(%rsp)") + op("pushfq") + op("pushq %rax") +
                                    op("movl 20(%rsp), %eax") + op("andl $0x3f, %eax") +
                                    op("orl %eax, 16(%rsp)") + op("popq %rax") + op("popfq") +
                                    op("ldmxcsr (%rsp)");
  return in_frame(set_modes + original_in_frame(instruction) + restore_modes);
}

/// Returns whether a maths routine computes in long double or quadruple precision. Those formats
/// are never flushed, and a call from inside the frame would not find its stack arguments.
bool is_wide_routine(std::string_view name) {
  if (code::take_suffix(name, "_finite")) code::take_prefix(name, "__");
  code::take_suffix(name, "_r");
  const Strings wide{"f128", "xc3", "tc3", "xf2", "tf2", "_r10", "_r16", "_c10", "_c16"};
  return std::any_of(wide.begin(), wide.end(), [&](auto& part) { return has_text(name, part); }) ||
         ((code::take_suffix(name, "l") || code::take_suffix(name, "q")) &&
          code::is_math_routine(name));
}

bool can_flush(const Statement& instruction) {
  using code::Operation;
  const std::string_view callee = callee_of(instruction);
  if (code::is_math_routine(callee)) return !is_wide_routine(callee);
  const code::Instruction read = instruction.classified();
  return !read.x87 && read.operation >= Operation::add && read.operation <= Operation::convert &&
         read.operation != Operation::sign && !has_text(read.mnemonic, "si2");
}

}  // namespace

std::optional<SwitchKind> switch_kind_of(const std::string& id) {
  if (id == "fma-contraction") return SwitchKind::fusion;
  if (id == "approximate-instruction") return SwitchKind::estimate;
  if (id == "math-library") return SwitchKind::vector_call;
  if (id == "flush-to-zero") return SwitchKind::flush;
  return std::nullopt;
}

bool belongs_to(const Statement& instruction, SwitchKind mechanism) {
  const std::string_view mnemonic = instruction.mnemonic;
  switch (mechanism) {
    case SwitchKind::fusion:
      return code::starts_with_any(mnemonic, {"vfmadd", "vfmsub", "vfnmadd", "vfnmsub"});
    case SwitchKind::estimate:
      return code::starts_with_any(mnemonic, {"rcp", "rsqrt", "vrcp", "vrsqrt"});
    case SwitchKind::vector_call:
      return names_vector_routine(instruction);
    case SwitchKind::flush:
      return can_flush(instruction);
  }
  return false;
}

std::optional<Forms> forms_of(const Statement& instruction, SwitchKind mechanism,
                              int register_bytes, const std::string& label,
                              const std::string& on_difference) {
  static const std::regex fused("vf[a-z]+(132|213|231)[ps][sd]");
  static const std::regex estimate("v?(rcp|rsqrt)(14)?[ps][sd]");
  const std::string mnemonic(instruction.mnemonic);
  const std::string original = op("{} {}", mnemonic, instruction.operands);
  // Where the two forms are not compared, reaching the instruction counts as a difference.
  const std::string reached = in_frame(keeping_general_registers(on_difference));
  if (mechanism == SwitchKind::flush) {
    if (mnemonic.starts_with("jmp")) return std::nullopt;
    return Forms{flushing(instruction), original, reached + original};
  }
  if (mechanism == SwitchKind::vector_call) {
    const std::string callee(callee_of(instruction));
    const auto routine = scalar_routine(callee, ".Lfpm" + callee);
    if (!routine) return std::nullopt;
    const std::string off = op("{} .Lfpm{}", mnemonic, callee);
    return Forms{original, off, reached + off, *routine};
  }
  // An operand such as {rz-sae} overrides the rounding mode.
  if (!std::regex_match(mnemonic, mechanism == SwitchKind::fusion ? fused : estimate) ||
      has_text(instruction.operands, "sae}")) {
    return std::nullopt;
  }
  const VectorInstruction parts(instruction, register_bytes);
  if (mechanism == SwitchKind::estimate) {
    const std::string off = in_frame(exact_quotient(mnemonic, parts));
    return Forms{original, off, reached + off, parts.ones_data()};
  }
  const std::string framed = unfused(mnemonic, parts, true);
  const std::string frameless = unfused(mnemonic, parts, false);
  return Forms{original, frameless.empty() ? in_frame(framed) : frameless,
               comparing(instruction, parts, framed, label, on_difference), parts.ones_data()};
}

}  // namespace fpmatrix::assembly
