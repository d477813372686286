#pragma once

#include <string>
#include <vector>

#include "driver/pin/catalogue.hpp"

namespace fpmatrix::pin {

/// See Pinner::patches.
std::vector<Patch> candidate_patches(const Program& program, const Pins& pins,
                                     const std::string& mechanism, const std::string& family,
                                     const fs::path& base);

}  // namespace fpmatrix::pin
