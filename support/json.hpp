#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/files.hpp"

namespace fpmatrix {

/// A JSON value that keeps its keys in insertion order, so that files are easy to read.
using Json = nlohmann::ordered_json;

/// Parses a JSON file, which may have comments. A syntax error throws Error with the file, line and
/// column.
Json read_json(const fs::path& path);
/// Returns the JSON as text. Invalid UTF-8, as in a program's output or a path, becomes U+FFFD.
std::string dump_json(const Json& json, int indent = -1);

}  // namespace fpmatrix
