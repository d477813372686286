#pragma once

#include "driver/numerics/arrays/file_bytes.hpp"

namespace fpmatrix::compare {

bool is_named_as_table(const arrays::FileBytes& file);

/// Returns whether a text that could not be read as a table is a log, and not a damaged table. A
/// log has words outside its comments. Words that only head a delimited table do not count.
bool is_log(const arrays::FileBytes& file);

/// Returns whether the text is too large to be tried as a table first, and starts as a log.
bool is_large_log(const arrays::FileBytes& file);

}  // namespace fpmatrix::compare
