#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fpmatrix::assembly {

/// Makes each float and double operation of a PTX module round up or down. The direction is a hash
/// of the seed, the instruction and the result. Device maths functions are left as they are.
std::string ptx_with_random_rounding(std::string_view ptx, std::uint32_t seed);

}  // namespace fpmatrix::assembly
