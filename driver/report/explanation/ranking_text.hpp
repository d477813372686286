#pragma once

#include "driver/attribute/program/explanation.hpp"

// How a cause with many lines is fitted on one screen.
namespace fpmatrix::explain {

/// "61 lines in 17 functions and 2 files", and what that means for the fix.
std::string extent_sentence(const Cause& cause);

/// Whether some line alone moves the output that lines are ranked by.
bool shows_effects(const Cause& cause);

/// A row for each of the first `count` lines: its effect, its place, its function and its text.
Strings ranked_rows(const Cause& cause, std::size_t count, std::size_t width);

/// The other lines and functions, folded into a row for each of the first `most_files` files.
Strings folded_rows(const Cause& cause, std::size_t lines_shown, std::size_t most_files,
                    std::size_t width);

}  // namespace fpmatrix::explain
