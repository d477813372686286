// With libm=host a GPU thread sends each maths call to the host's library and waits for the answer.
// If the GPU's result then equals the host's, the two maths libraries caused the whole difference.
#pragma once

namespace fpmatrix {

enum class Routine : int { none, exp, log, sin, cos, tanh, pow, complex_divide };

/// One thread's request to the host. It lives in host memory that the device maps.
struct Mailbox {
  Routine request;  ///< Set by the device, cleared by the host.
  int is_double;
  double values[4];  ///< The arguments, then the results.
};

/// The number of threads that share one item in a kernel that calls team_sum.
constexpr int team_size = 256;

}  // namespace fpmatrix
