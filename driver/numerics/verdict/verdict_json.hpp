#pragma once

#include "driver/numerics/verdict/verdict.hpp"
#include "support/json.hpp"

namespace fpmatrix::verdict {

/// The fields of one of compare's `sides`. A number that is not finite becomes null.
Json to_json(const Verdict& verdict);

/// A hexadecimal float, as "0x1.8p+1", or "nan" or "inf".
std::string exact_text(double value);

}  // namespace fpmatrix::verdict
