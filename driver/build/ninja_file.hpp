#pragma once

#include <string>

#include "driver/build/builder.hpp"

namespace fpmatrix::build {

/// Returns the file that holds what the output's command printed.
fs::path log_path(const fs::path& output);
/// Returns the file whose existence marks a cached failure.
fs::path refusal_path(const fs::path& output);

/// Returns the step's command with its placeholders filled in, so that it writes to `written`.
Strings command_writing(const Step& step, const fs::path& output, const fs::path& written);

/// Returns the Ninja build statement that makes `output`.
std::string ninja_edge(const Step& step, const fs::path& output);

}  // namespace fpmatrix::build
