#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace fpmatrix::promotion {

/// Rewrites preprocessed C or C++ to compute in long double. Only the files that `is_users` accepts
/// are changed: their types, maths calls, and formats of printf and scanf. A constant keeps its
/// value.
std::string in_long_double(std::string_view preprocessed,
                           const std::function<bool(const std::string& file)>& is_users);

}  // namespace fpmatrix::promotion
