#pragma once

#include <map>
#include <string>

#include "support/architecture.hpp"

namespace fpmatrix::fortran {

// The module fpm_pins has a function for each of these operators: fpm_add, fpm_eq and so on.
inline const std::map<std::string, std::string> arithmetic_names{
    {"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"/", "div"}};
inline const std::map<std::string, std::string> comparison_names{
    {"==", "eq"},   {"/=", "ne"},   {"<", "lt"},    {"<=", "le"},   {">", "gt"},    {">=", "ge"},
    {".eq.", "eq"}, {".ne.", "ne"}, {".lt.", "lt"}, {".le.", "le"}, {".gt.", "gt"}, {".ge.", "ge"}};

/// Returns the source of the module fpm_pins. Compile it as the build that pinned statements
/// imitate.
std::string pins_module(bool with_comparisons, bool with_matrix_products = false,
                        Architecture architecture = native_architecture);

}  // namespace fpmatrix::fortran
