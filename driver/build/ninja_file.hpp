#pragma once

#include <string>

#include "driver/build/builder.hpp"

namespace fpmatrix::build {

/// Beside each output: what its command printed, and the mark of a remembered failure.
fs::path log_path(const fs::path& output);
fs::path refusal_path(const fs::path& output);

/// The step's command with `written` as its output.
Strings command_writing(const Step& step, const fs::path& output, const fs::path& written);

/// The Ninja edge that makes `output`.
std::string ninja_edge(const Step& step, const fs::path& output);

}  // namespace fpmatrix::build
