#pragma once

#include <set>

#include "driver/toolchain/language.hpp"
#include "support/text.hpp"

namespace fpmatrix::study {

/// A build in which a few files get further flags.
struct MixedBuild {
  Strings flags;
  Strings link_flags;
  Strings strict_flags;
  std::vector<std::pair<std::string, toolchain::Language>> files;
  std::set<toolchain::Language> languages;  ///< Those of all its sources.
};

/// These return the lines to paste into a build file. The names of files stay text in them.
std::string for_cmake(const MixedBuild& build);
std::string for_make(const MixedBuild& build);

}  // namespace fpmatrix::study
