#pragma once

#include "driver/numerics/logs/fields.hpp"

// A program's output is split into text and numbers as a saved log is.
namespace fpmatrix::program {

using logs::double_of;
using logs::Fields;
using logs::finite_value;
using logs::is_fractional;
using logs::is_hex_float;
using logs::last_digit_of;
using logs::needed_digits;
using logs::number_mark;
using logs::relative_difference;
using logs::same_number;
using logs::significant_digits;
using logs::split_fields;
using logs::without_date_words;

}  // namespace fpmatrix::program
