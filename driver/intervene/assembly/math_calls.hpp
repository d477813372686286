#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fpmatrix::assembly {

/// A routine of libm or libmvec that takes floats or doubles in vector registers.
struct MathRoutine {
  enum class Kind {
    inexact,     ///< It returns a real, which may be wrong in its last bit.
    sincos,      ///< It returns two such reals, through pointers.
    to_integer,  ///< It returns a whole number as a real, as floor does.
  };

  Kind kind = Kind::inexact;
  std::string name;  ///< Such as "pow", for any precision and vector width.
  int arguments = 1;
  int lane_bytes = 8;
  int lanes = 1;
};

/// Returns nothing for any other symbol, such as an exact, a complex or a long double routine.
std::optional<MathRoutine> math_routine_named(std::string_view symbol);

}  // namespace fpmatrix::assembly
