#pragma once

// libclang parses CUDA as plain C++, because its CUDA support lags behind the Toolkit's headers.

#include <string>

namespace fpmatrix::sites {

/// Returns a header that declares what nvcc provides without an #include. Execution spaces become
/// annotations.
std::string cuda_prelude();
/// Returns the text with each <<<...>>> blanked out, so that a kernel launch parses as a call.
std::string without_launches(std::string text);

}  // namespace fpmatrix::sites
