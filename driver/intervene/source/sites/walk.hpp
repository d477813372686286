#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/intervene/source/sites/syntax.hpp"

namespace fpmatrix::sites {

/// Adds to `scan` the expressions of these top-level declarations. Returns, by file, where there is
/// floating-point arithmetic, whether or not it can be pinned as it is written.
std::map<std::string, std::vector<Span>> find_expressions(const std::vector<CXCursor>& declarations,
                                                          pin::Language language, Files& files,
                                                          pin::Scan& scan);

}  // namespace fpmatrix::sites
