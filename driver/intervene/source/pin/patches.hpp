#pragma once

#include <string>
#include <vector>

#include "driver/intervene/source/pin/catalogue.hpp"

namespace fpmatrix::pin {

/// See Pinner::patches.
std::vector<Patch> candidate_patches(const ScannedProgram& program, const Pins& pins,
                                     const std::string& mechanism, const toolchain::Family& family,
                                     const fs::path& base);

}  // namespace fpmatrix::pin
