#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/files.hpp"

namespace fpmatrix {

/// Keeps keys in the order written, which is the order people read them in.
using Json = nlohmann::ordered_json;

/// Allows comments. A syntax error names the file, line and column.
Json read_json(const fs::path& path);
/// Bytes that are not UTF-8, as a program or a path may hold, become U+FFFD.
std::string dump_json(const Json& json, int indent = -1);

}  // namespace fpmatrix
