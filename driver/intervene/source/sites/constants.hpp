#pragma once

// A compiler may fold operations on constants at compile time, with other results than at run time.
// So constants move into the outlined function with the operations that use them.

#include <optional>
#include <set>
#include <string>

#include "driver/intervene/source/sites/syntax.hpp"

namespace fpmatrix::sites {

/// Returns the text of a literal that was written in place or came from a macro.
std::optional<std::string> literal_text(const SyntaxNode& node);
/// Returns whether a double literal has a value that a float cannot hold exactly.
bool needs_double(const SyntaxNode& literal);
bool is_constant_expression(CXCursor variable);

/// Returns the local variables under `function` that are only ever read.
std::set<const void*> unchanging_variables(const SyntaxNode& function);
/// Returns the literal that initialises the referenced variable, if the variable always has that
/// value.
std::optional<std::string> known_value(const SyntaxNode& reference,
                                       const std::set<const void*>& unchanging, Files& files);

}  // namespace fpmatrix::sites
