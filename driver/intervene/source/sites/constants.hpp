#pragma once

// A compiler may work out at compile time what has constant operands, and with other results than
// at run time. So constants move into an outlined function with the operations that use them.

#include <optional>
#include <set>
#include <string>

#include "driver/intervene/source/sites/syntax.hpp"

namespace fpmatrix::sites {

/// The text of a literal that was written in place or came from a macro.
std::optional<std::string> literal_text(const SyntaxNode& node);
/// Whether a floating literal has a value that no float has.
bool needs_double(const SyntaxNode& literal);
bool is_constant_expression(CXCursor variable);

/// The local variables under `function` that are only ever read.
std::set<const void*> unchanging_variables(const SyntaxNode& function);
/// What `reference` is initialised with, if it always has that value and a literal gives it.
std::optional<std::string> known_value(const SyntaxNode& reference,
                                       const std::set<const void*>& unchanging, Files& files);

}  // namespace fpmatrix::sites
