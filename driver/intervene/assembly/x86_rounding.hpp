#pragma once

#include <string>
#include <string_view>

namespace fpmatrix::assembly {

/// The environment variable that kernels/runners/random_rounding.c reads. Its value is a seed,
/// "up" or "down". With 0, the program rounds as it always does.
inline const std::string rounding_variable = "FPMATRIX_ROUNDING";

enum class Grain {
  fine,    ///< Each operation, and each lane of a vector, gets a direction of its own.
  coarse,  ///< Up to eight neighbouring instructions share one, which runs much faster.
};

/// Makes each floating-point operation round up or down at random. Exact operations stay exact.
/// Results of libm move by up to one ULP, and a call of any other library gets one direction.
std::string with_random_rounding(std::string_view assembly, Grain grain);

}  // namespace fpmatrix::assembly
