#pragma once

#include <variant>

#include "driver/numerics/saved/parts.hpp"

namespace fpmatrix::compare {

using SavedComparison = std::variant<ArrayComparison, PartsComparison>;

/// Compares the request's two files or folders, with the reader that their contents call for.
SavedComparison compare_saved_outputs(const CompareRequest& request);

/// Compares two files as the parts of a larger comparison. Two texts that are no tables of one
/// shape are compared as logs, and files that have no reader as bytes. Throws Error for a damaged
/// file.
Parts compare_as_parts(const FilePair& files, const CompareRequest& request);

}  // namespace fpmatrix::compare
