#pragma once

#include "driver/numerics/verdict/verdict.hpp"
#include "support/json.hpp"

namespace fpmatrix::verdict {

/// Returns the verdict's fields for an entry of `sides` in the JSON of `fpmatrix compare`. A number
/// that is not finite becomes null.
Json to_json(const Verdict& verdict);

/// Returns a hexadecimal float such as "0x1.8p+1", or "nan" or "inf".
std::string exact_text(double value);

}  // namespace fpmatrix::verdict
