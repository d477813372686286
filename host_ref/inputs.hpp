#pragma once

#include <cstdint>
#include <string>

#include "host_ref/format.hpp"
#include "kernels/include/fpmatrix/problem.hpp"

namespace fpmatrix::host_ref {

/// `count` encoded elements. They depend on the arguments alone, on any machine.
std::string make_input(const Format& format, const Values& values, long count, std::uint64_t seed);

}  // namespace fpmatrix::host_ref
