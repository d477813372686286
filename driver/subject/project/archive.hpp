#pragma once

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::project {

/// The contents of a static library's members, in order. Nothing for another kind of file.
Strings archive_members(const fs::path& archive);

}  // namespace fpmatrix::project
