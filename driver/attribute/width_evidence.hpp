#pragma once

#include "driver/attribute/pair.hpp"

// The detectors of mechanisms that change how many bits a value has.
namespace fpmatrix::attribute {

Evidence excess_precision(const Pair& pair);
Evidence double_rounding(const Pair& pair);
Evidence precision(const Pair& pair);

}  // namespace fpmatrix::attribute
