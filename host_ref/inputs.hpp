#pragma once

#include <cstdint>
#include <string>

#include "host_ref/format.hpp"
#include "kernels/include/fpmatrix/problem.hpp"

namespace fpmatrix::host_ref {

/// Returns `count` encoded elements. The same arguments give the same bytes on every machine.
std::string make_input(const Format& format, const Values& values, long count, std::uint64_t seed);

}  // namespace fpmatrix::host_ref
