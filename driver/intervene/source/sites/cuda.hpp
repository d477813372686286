#pragma once

// libclang reads CUDA as plain C++, since it lags behind the Toolkit's headers.

#include <string>

namespace fpmatrix::sites {

/// Stands in for what nvcc knows without an #include. Execution spaces become annotations.
std::string cuda_prelude();
/// With each launch configuration blanked out, so that a launch reads as a call.
std::string without_launches(std::string text);

}  // namespace fpmatrix::sites
