#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fpmatrix::code {

enum class View : std::uint8_t { x86, ptx, sass, aarch64, amdgpu };
inline constexpr std::array all_views{View::x86, View::ptx, View::sass, View::aarch64,
                                      View::amdgpu};

inline bool is_host(View view) {
  return view == View::x86 || view == View::aarch64;
}

struct SourceLine {
  std::string file;
  int line = 0;
  auto operator<=>(const SourceLine&) const = default;
};

/// What an instruction does to floating-point values. `none` is everything else.
enum class Operation {
  none,
  move,
  add,  ///< Includes subtraction.
  multiply,
  fused,
  divide,  ///< Includes reciprocals.
  square_root,
  elementary,  ///< ex2, lg2, sin, fsin, ...
  compare,
  min_max,
  sign,
  convert,
  math_call,  ///< A call to libm, libmvec or a complex-arithmetic routine.
  exchange,   ///< Communication between GPU threads: a shuffle, a barrier or an atomic.
};

/// Where control goes after an instruction.
enum class Flow : std::uint8_t {
  next,
  call,
  branch,  ///< To the `jump` target or to the next instruction.
  jump,
  leave,  ///< A return, a tail call, a trap or a computed jump.
};

struct Instruction {
  std::string text;  ///< The mnemonic and operands, as listed.
  std::string mnemonic;
  Operation operation = Operation::none;
  int lanes = 1;
  /// The width of each lane, or 0 if the instruction does not specify it. For a conversion it is
  /// the width of the result, or of the operand if the result is an integer.
  int format_bits = 0;
  bool x87 = false;
  bool spill = false;           ///< An x87 store that rounds to float or double.
  bool uses_unrounded = false;  ///< An x87 operand is a result that no store has rounded.
  bool approximate = false;
  bool flushes = false;   ///< It has the .ftz modifier.
  bool may_fuse = false;  ///< A PTX mul, add or sub that ptxas is free to fuse.
  bool internal = false;  ///< Part of a division, square root or library routine.
  std::string callee;
  std::vector<SourceLine> lines;  ///< The inline stack, innermost line first.

  Flow flow = Flow::next;
  View view = View::x86;
  /// The distance to the target in instructions, or 0 if the target is outside the function.
  int jump = 0;
  /// The line of the PTX module that this instruction is on, or was compiled from.
  int ptx_line = 0;
  bool late_fused = false;  ///< A SASS FMA where the PTX has a mul and an add; see settle_with_ptx.
  std::string data;         ///< The symbol that an x86 operand names.
  std::string constant;     ///< The bytes of an x86 operand in read-only data.
  bool entry = false;       ///< It is the first instruction of a function.
  bool i386 = false;        ///< 32-bit x86.

  // on_lines saves these dataflow results, because an excerpt of a function cannot be traced.
  bool traced = false;
  std::string literals;               ///< The constant operands, as numbers.
  std::vector<std::uint64_t> shapes;  ///< A digest of each result and its inputs.
};

using Instructions = std::vector<Instruction>;

/// One object, PTX module or cubin.
struct Listing {
  View view = View::x86;
  std::map<std::string, Instructions> functions;  ///< By symbol.
};

inline const char* view_name(View view) {
  return std::array{"x86", "ptx", "sass", "aarch64", "amdgpu"}.at(static_cast<std::size_t>(view));
}

}  // namespace fpmatrix::code
