#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace fpmatrix::code {

enum class View { x86, ptx, sass };

struct SourceLine {
  std::string file;
  int line = 0;
  auto operator<=>(const SourceLine&) const = default;
};

/// What an instruction does to floating-point values. `none` is everything else.
enum class Operation {
  none,
  move,
  add,  ///< Subtraction too.
  multiply,
  fused,
  divide,  ///< Reciprocals too.
  square_root,
  elementary,  ///< ex2, lg2, sin, fsin, ...
  compare,
  min_max,
  sign,
  convert,
  math_call,  ///< To libm, libmvec or a complex-arithmetic routine.
  exchange,   ///< Between GPU threads: a shuffle, a barrier, an atomic.
};

struct Instruction {
  std::string text;  ///< The mnemonic and operands, as listed.
  std::string mnemonic;
  Operation operation = Operation::none;
  int lanes = 1;
  int format_bits = 0;  ///< Of each lane; 0 where the instruction does not say.
  bool x87 = false;
  bool spill = false;           ///< An x87 store that rounds to float or double.
  bool uses_unrounded = false;  ///< An x87 operand is a result that no store has rounded.
  bool approximate = false;
  bool flushes = false;   ///< Carries .ftz.
  bool may_fuse = false;  ///< A PTX mul, add or sub that ptxas is free to fuse.
  bool internal = false;  ///< Part of a division, square root or library routine.
  std::string callee;
  std::vector<SourceLine> lines;  ///< Innermost first, out through each inlined call.
};

using Instructions = std::vector<Instruction>;

/// One object, PTX module or cubin.
struct Listing {
  View view = View::x86;
  std::map<std::string, Instructions> functions;  ///< By symbol.
};

}  // namespace fpmatrix::code
