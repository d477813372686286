#pragma once

#include "driver/numerics/arrays/cells.hpp"

namespace fpmatrix::arrays {

/// If the lines are an array in brackets, as Python, Julia and MATLAB print one, makes each of its
/// rows a line of blank-separated cells. Their text is kept in `buffer`, and text outside the
/// brackets is added to `captions`. If the brackets are nested three or more deep, returns the
/// lengths of all dimensions but the last.
std::vector<std::size_t> unbracket(TextLines& lines, std::string& buffer,
                                   std::vector<Caption>& captions);

}  // namespace fpmatrix::arrays
