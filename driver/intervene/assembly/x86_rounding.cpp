#include "driver/intervene/assembly/x86_rounding.hpp"

#include <set>

#include "driver/intervene/assembly/math_calls.hpp"
#include "driver/intervene/assembly/x86_frame.hpp"

namespace fpmatrix::assembly {
namespace {

/// Calls a routine of the run-time part from anywhere. These routines change no register or flag.
std::string setting_mode(const char* routine) {
  return op("leaq -128(%rsp), %rsp") + op("call fpm_{}", routine) + op("leaq 128(%rsp), %rsp");
}

/// Returns whether the instruction turns a real into a whole number, or reads the mode.
bool needs_usual_mode(std::string_view mnemonic) {
  code::take_prefix(mnemonic, "v");
  const bool converts = code::starts_with_any(mnemonic, {"cvtsd2", "cvtss2", "cvtpd2", "cvtps2"}) &&
                        !code::starts_with_any(mnemonic.substr(6), {"ss", "sd", "ps", "pd", "ph"});
  return converts || code::starts_with_any(mnemonic, {"round", "rndscale", "stmxcsr"});
}

bool callee_needs_usual_mode(std::string_view callee) {
  return code::starts_with_any(callee, {"rint", "lrint", "llrint", "nearbyint", "fegetround",
                                        "fegetenv", "_ZGV", "__svml_"});
}

bool can_round(const code::Instruction& read) {
  using code::Operation;
  if (read.approximate || has_text(read.text, "sae}")) return false;
  if (read.operation >= Operation::add && read.operation <= Operation::square_root) return true;
  if (read.x87) return read.mnemonic.starts_with("fst") && read.format_bits < 80;
  std::string_view name = read.mnemonic;
  code::take_prefix(name, "v");
  return code::starts_with_any(name, {"cvtsd2ss", "cvtpd2ps", "cvtsi2ss", "cvtsi2sdq", "cvtdq2ps"});
}

/// Returns code that runs a packed instruction in both directions, and takes each lane from either.
std::string rounding_lanes(const Statement& instruction, int lane_bytes, int register_bytes) {
  std::string_view target = code::split_operands(instruction.operands).back();
  target = trim(target.substr(0, target.find('{')));
  const bool is_avx = instruction.mnemonic.starts_with('v');
  const char* move = is_avx ? "vmovups" : "movups";
  // A conversion may read more of the register than it writes.
  const std::string whole = vector_register(
      is_avx ? register_bytes : 16, static_cast<int>(code::leading_number(target.substr(4))));
  const std::string original = original_in_frame(instruction);
  return in_frame(op("{} {}, (%rsp)", move, whole) + op("call fpm_round_randomly") + original +
                  op("{} {}, 64(%rsp)", move, target) + op("{} (%rsp), {}", move, whole) +
                  op("call fpm_round_other_way") + original + op("{} {}, (%rsp)", move, target) +
                  op("call fpm_mix_{}_{}", lane_bytes, bytes_of(target)) +
                  op("{} (%rsp), {}", move, target));
}

/// Returns a routine that calls `callee` in the usual mode, and then moves its results.
std::string moving_results(std::string_view callee, const MathRoutine& routine) {
  const auto moving = [&](const std::string& load_address) {
    return load_address + op("movl ${}, %esi", routine.lane_bytes) +
           op("movl ${}, %edx", routine.lanes) + op("call fpm_move_last_bits");
  };
  const std::string call = op("call fpm_round_as_usual") + op("call {}@PLT", callee);
  const int bytes = routine.lanes * routine.lane_bytes;
  const char* move = bytes > 16 ? "vmovups" : "movups";
  const std::string result = vector_register(bytes, 0);
  const std::string body =
      routine.kind == MathRoutine::Kind::sincos
          ? op("movq %rdi, (%rsp)") + op("movq %rsi, 8(%rsp)") + call +
                moving(op("movq (%rsp), %rdi")) + moving(op("movq 8(%rsp), %rdi"))
          : call + op("{} {}, (%rsp)", move, result) + moving(op("movq %rsp, %rdi")) +
                op("{} (%rsp), {}", move, result);
  return fmt::format("\t.text\n.Lfpm_{}:\n", callee) + op("subq $72, %rsp") + body +
         op("addq $72, %rsp") + op("ret");
}

class RoundingInserter {
 public:
  RoundingInserter(std::string_view assembly, Grain grain)
      : file_(parse_assembly(assembly)), grain_(grain), register_bytes_(widest_registers(file_)) {
    for (const Statement& statement : file_.statements) labels_.insert(statement.label);
  }

  std::string text() {
    std::string text;
    for (const Statement& statement : file_.statements) text += rewritten(statement);
    for (const std::string& routine : routines_) text += routine;
    return text;
  }

 private:
  std::string rewritten(const Statement& statement) {
    constexpr int longest_stretch = 8;
    std::string original = std::string(statement.text) + '\n';
    if (jump_targets_.contains(statement.label)) operations_left_ = 0;
    if (!statement.is_instruction() || statement.is_inline_assembly) return original;
    if (const auto callee = callee_of(statement); !callee.empty()) {
      operations_left_ = 0;
      return calling(statement, callee, original);
    }
    if (needs_usual_mode(statement.mnemonic)) {
      operations_left_ = 0;
      return setting_mode("round_as_usual") + original;
    }
    const code::Instruction read = statement.classified();
    if (!can_round(read)) return original;
    // The C library prints in the x87 unit's mode, so that is set back at once.
    if (read.x87) return setting_mode("x87_randomly") + original + setting_mode("x87_as_usual");
    if (grain_ == Grain::coarse) {
      if (operations_left_-- > 0) return original;
      operations_left_ = longest_stretch - 1;
    } else if (read.lanes > 1 && read.format_bits >= 32) {
      return rounding_lanes(statement, read.format_bits / 8,
                            register_bytes_.at(statement.function));
    }
    return setting_mode("round_randomly") + original;
  }

  std::string calling(const Statement& call, std::string_view callee, const std::string& original) {
    // The linker rewrites a call of __tls_get_addr together with the instruction before it.
    if (labels_.contains(callee) || has_text(callee, "tls") || has_text(call.operands, "@TLS") ||
        has_text(callee, "%"))
      return original;
    const auto routine = math_routine_named(callee);
    if (!routine || routine->kind == MathRoutine::Kind::to_integer) {
      return setting_mode(callee_needs_usual_mode(callee) ? "round_as_usual" : "round_randomly") +
             original;
    }
    routines_.insert(moving_results(callee, *routine));
    return op("{} .Lfpm_{}", call.mnemonic.starts_with("jmp") ? "jmp" : "call", callee);
  }

  AssemblyFile file_;
  Grain grain_;
  std::map<std::string_view, int> register_bytes_;
  std::set<std::string_view> labels_;
  std::set<std::string_view> jump_targets_ = file_.jump_targets();
  std::set<std::string> routines_;
  int operations_left_ = 0;  ///< How many more may use the direction that was last drawn.
};

}  // namespace

std::string with_random_rounding(std::string_view assembly, Grain grain) {
  return RoundingInserter(assembly, grain).text();
}

}  // namespace fpmatrix::assembly
