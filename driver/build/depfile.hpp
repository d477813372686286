#pragma once

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::build {

/// The files that a compiler's Make rule depends on, unescaped.
Strings read_depfile(const fs::path& depfile);

/// Ninja looks for a relative name in its own folder, and splits a name at characters such as an
/// apostrophe. It would then miss the file, and run the step again every time. So such names are
/// replaced by links, beside the depfile, to the files in the `folder` where the step ran.
/// Returns the names as they then are.
Strings make_depfile_plain(const fs::path& depfile, const fs::path& folder);

}  // namespace fpmatrix::build
