#pragma once

#include "driver/attribute/program/explanation.hpp"

// Formats a cause with many lines so that it fits on one screen.
namespace fpmatrix::explain {

/// Returns how many lines and functions the cause covers, such as "61 lines in 17 functions". It
/// also says if the effect is spread out, or if some lines were not tried.
std::string extent_sentence(const Cause& cause);

/// Returns whether any single line moves the output that the lines are ranked by.
bool shows_effects(const Cause& cause);

/// Returns a row for each of the first `count` lines, with its effect, location and text.
Strings ranked_rows(const Cause& cause, std::size_t count, std::size_t width);

/// Summarises the remaining lines and functions, with one row for each file. If there are more than
/// `most_files` files, the last of `most_files` rows lists the rest.
Strings folded_rows(const Cause& cause, std::size_t lines_shown, std::size_t most_files,
                    std::size_t width);

}  // namespace fpmatrix::explain
