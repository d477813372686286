#pragma once

// An operation in a macro's body has no text of its own to rewrite, and libclang does not show what
// a macro expands to. So the user's macros are expanded here. The system's are left as they are:
// they differ between compilers.

#include <map>
#include <string>
#include <vector>

#include "driver/intervene/source/sites/syntax.hpp"

namespace fpmatrix::sites {

/// Expands the uses of the user's macros that overlap floating-point arithmetic. `directives` are
/// the unit's macro definitions and uses, in order.
std::vector<pin::Expansion> expand_macros(
    CXTranslationUnit unit, const std::vector<CXCursor>& directives,
    const std::map<std::string, std::vector<Span>>& arithmetic, Files& files);

}  // namespace fpmatrix::sites
