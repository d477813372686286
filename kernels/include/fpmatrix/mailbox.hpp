// With libm=host a GPU thread posts each maths call to the host's library, and waits for the
// answer. If the host's bits then come back, the two libraries were the whole difference.
#pragma once

namespace fpmatrix {

enum class Routine : int { none, exp, log, sin, cos, tanh, pow, complex_divide };

/// One for each thread, in host memory that the device maps.
struct Mailbox {
  Routine request;  ///< Set by the device, cleared by the host.
  int is_double;
  double values[4];  ///< The arguments, then the results.
};

/// The threads that share one item in a kernel that calls team_sum.
constexpr int team_size = 256;

}  // namespace fpmatrix
