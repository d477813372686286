#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driver/numerics/variables/variable.hpp"

// A listing is a binary file written out as text, so that it is compared as a program's other
// outputs are. Baselines store listings, so their form must not change.
//
//     (values of a binary file)
//     u: f64, 2×3
//     u[0, 0] = 1.0000000000000000e+00
//     v: f32, 900×900 = digest_6c62272e07bb0142
namespace fpmatrix::variables {

/// Lists the variables. Those that would take it past `most_values` get a digest instead of values.
std::string listing_of(const Variables& variables, std::size_t most_values);

bool is_listing(std::string_view text);
bool has_digests(std::string_view listing);
/// Returns the name and index of a listing's line that holds a value, as in "u[0, 0]".
std::optional<std::string_view> listed_element(std::string_view line);
/// Returns the variable's name, if the line holds a digest.
std::optional<std::string_view> digested_variable(std::string_view line);

}  // namespace fpmatrix::variables
