#pragma once

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::project {

/// Returns the contents of a static library's members, in order. Returns none for any other file.
Strings archive_members(const fs::path& archive);

}  // namespace fpmatrix::project
