#pragma once

#include <array>
#include <cstring>
#include <random>

#include "driver/intervene/assembly/x86_switches.hpp"
#include "tests/unit/intervene/assembly/switched_program.hpp"

namespace fpmatrix::assembly {

using VectorBytes = std::array<unsigned char, 64>;

/// All that an instruction can read or change.
struct Registers {
  std::array<VectorBytes, 32> vectors;
  VectorBytes memory;  ///< At (%rdx), at -64(%rsp) and at operand(%rip).
  std::array<VectorBytes, 2> red_zone;
  std::array<std::uint64_t, 4> general;  ///< rax, rcx, rsi and r11.
  std::uint64_t flags;
  std::uint64_t mask;  ///< k1.
  std::uint64_t mxcsr;
  std::uint64_t padding;
};
static_assert(sizeof(Registers) == 2304);

template <class Real>
Real lane_of(const VectorBytes& vector, int lane) {
  Real value;
  std::memcpy(&value, vector.data() + lane * sizeof value, sizeof value);
  return value;
}

template <class Real>
void set_lane(VectorBytes& vector, int lane, Real value) {
  std::memcpy(vector.data() + lane * sizeof value, &value, sizeof value);
}

/// Each lane is drawn from `draw`, and the other registers are random.
template <class Real, class Draw>
Registers random_registers(std::mt19937_64& random, const Draw& draw) {
  Registers registers{};
  for (int lane = 0; lane < static_cast<int>(64 / sizeof(Real)); ++lane) {
    for (VectorBytes& vector : registers.vectors) set_lane<Real>(vector, lane, draw());
    set_lane<Real>(registers.memory, lane, draw());
    set_lane<Real>(registers.red_zone[0], lane, draw());
  }
  registers.red_zone[1] = registers.memory;
  for (std::uint64_t& value : registers.general) value = random();
  registers.flags = (random() & 0x8d5) | 0x202;
  registers.mask = random() & 0xffff;
  registers.mxcsr = 0x1f80;
  return registers;
}

/// A program that runs each of many instructions once, between a load and a store of all registers.
class InstructionRuns {
 public:
  InstructionRuns(const Strings& instructions, SwitchKind mechanism, bool is_avx512,
                  const std::string& assembler = "gcc")
      : count_(instructions.size()) {
    std::string text = common_code(is_avx512);
    std::string table = "\t.data\n\t.globl cases\ncases:\n";
    for (std::size_t k = 0; k < count_; ++k) {
      // The move shows how wide the registers are that this function uses.
      text += fmt::format(
          "\t.type case{0},@function\ncase{0}:\n\t{1}\n\tjmp store\n\tvmovaps %{2}mm0, %{2}mm0\n",
          k, instructions[k], is_avx512 ? 'z' : 'y');
      table += fmt::format("\t.quad case{}\n", k);
    }
    switched = with_instruction_switches(
        text + table + "\t.section .note.GNU-stack,\"\",@progbits\n", mechanism, 0);
    program.write("cases.s", switched.text);
    program.write("main.c", R"(
      long read(int, void*, unsigned long), write(int, const void*, unsigned long);
      extern void* cases[];
      void run_case(char* registers, void* code);
      _Alignas(64) char registers[2304];
      int main(void) {
        for (int k = 0; read(0, registers, sizeof registers) > 0; ++k) {
          run_case(registers, cases[k]);
          write(1, registers, sizeof registers);
        }
      })");
    program.shell(assembler + " main.c cases.s switches.o -o main");
  }

  /// The registers after each instruction, given those before it.
  [[nodiscard]] std::vector<Registers> run(SwitchState state,
                                           std::vector<Registers> registers) const {
    const std::size_t bytes = registers.size() * sizeof(Registers);
    program.write("input", {reinterpret_cast<const char*>(registers.data()), bytes});
    const std::string output = program.run(std::vector(count_, state), "./main < input");
    if (output.size() != bytes) throw Error("the program wrote {} bytes", output.size());
    std::memcpy(registers.data(), output.data(), bytes);
    return registers;
  }

  SwitchedProgram program;
  SwitchedAssembly switched;

 private:
  static std::string common_code(bool is_avx512) {
    std::string load;
    std::string store;
    const auto transfer = [&](const char* move, const std::string& place, int offset) {
      load += fmt::format("\t{} {}(%rdi), {}\n", move, offset, place);
      store += fmt::format("\t{} {}, {}(%rdi)\n", move, place, offset);
    };
    for (int k = 0; k < (is_avx512 ? 32 : 16); ++k) {
      transfer("vmovups", fmt::format("%{}mm{}", is_avx512 ? 'z' : 'y', k), 64 * k);
    }
    int offset = offsetof(Registers, general);
    for (const char* name : {"%rax", "%rcx", "%rsi", "%r11"}) {
      transfer("movq", name, offset);
      offset += 8;
    }
    if (is_avx512) transfer("kmovw", "%k1", offsetof(Registers, mask));
    for (int at = 0; at < 128; at += 8) {
      const std::string saved = fmt::format("{}(%rdi)", offsetof(Registers, red_zone) + at);
      load += fmt::format("\tmovq {}, %r9\n\tmovq %r9, {}(%rsp)\n", saved, at - 128);
      if (at >= 64) load += fmt::format("\tmovq %r9, operand+{}(%rip)\n", at - 64);
      store += fmt::format("\tmovq {}(%rsp), %r9\n\tmovq %r9, {}\n", at - 128, saved);
    }
    return fmt::format(R"(	.local operand
	.comm operand,64,64
	.text
	.globl run_case
run_case:
	pushq %rbx
	movq %rsi, %r8
	xorl %ebx, %ebx
	leaq {memory}(%rdi), %rdx
	ldmxcsr {mxcsr}(%rdi)
	pushq {flags}(%rdi)
	popfq
{load}	jmp *%r8
store:
{store}	pushfq
	popq {flags}(%rdi)
	stmxcsr {mxcsr}(%rdi)
	popq %rbx
	ret
)",
                       fmt::arg("memory", offsetof(Registers, memory)),
                       fmt::arg("mxcsr", offsetof(Registers, mxcsr)),
                       fmt::arg("flags", offsetof(Registers, flags)), fmt::arg("load", load),
                       fmt::arg("store", store));
  }

  std::size_t count_;
};

/// Names the first part in which the two differ, if any. The exception flags are not compared.
inline std::string difference(const Registers& one, const Registers& other) {
  for (std::size_t k = 0; k < one.vectors.size(); ++k) {
    if (one.vectors[k] != other.vectors[k]) return fmt::format("vector register {}", k);
  }
  if (one.memory != other.memory || one.red_zone != other.red_zone) return "memory";
  if (one.general != other.general || one.mask != other.mask) return "general or mask registers";
  if (one.flags != other.flags) return "flags";
  return (one.mxcsr ^ other.mxcsr) >> 6 != 0 ? "modes" : "";
}

}  // namespace fpmatrix::assembly
