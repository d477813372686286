#pragma once

#include "driver/code/diff.hpp"
#include "support/json.hpp"

namespace fpmatrix::code {

/// Returns a list of hunks: {"file", "line", "source", "changed", "regrouped", "rows"}. A row is
/// {"change": "same" | "removed" | "added", "a", "b"}, and each side that it has is
/// {"text", "count", "tags"}.
Json diff_to_json(const Diff& diff, const SourceText& source_text = {});

}  // namespace fpmatrix::code
