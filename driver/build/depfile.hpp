#pragma once

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::build {

/// Returns the dependencies in a compiler's Make rule, unescaped.
Strings read_depfile(const fs::path& depfile);

/// Rewrites the names in a depfile that Ninja would misread, and returns all the resulting names.
/// Ninja looks for a relative name in its own folder, and splits a name at characters such as an
/// apostrophe. It would then miss the file and rerun the step every time. Each such name becomes a
/// symbolic link beside the depfile. `folder` is where the step ran.
Strings make_depfile_plain(const fs::path& depfile, const fs::path& folder);

}  // namespace fpmatrix::build
