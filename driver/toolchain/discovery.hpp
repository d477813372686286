#pragma once

#include "driver/toolchain/compiler.hpp"

namespace fpmatrix::toolchain {

/// Returns the installed programs that may be compilers of the family, the most preferred first.
std::vector<fs::path> candidate_programs(const Family& family);

}  // namespace fpmatrix::toolchain
