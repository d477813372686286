#pragma once

#include "driver/intervene/source/sites/syntax.hpp"

namespace fpmatrix::sites {

/// Adds to `scan` the statements under `node` that access memory through a pointer, or that have
/// operands whose order of evaluation may matter.
void find_statements(const SyntaxNode& node, pin::Language language, pin::Scan& scan);

/// Adds to `scan` the arithmetic on signed integers under `node` that can overflow.
void find_integer_operations(const SyntaxNode& node, pin::Scan& scan);

}  // namespace fpmatrix::sites
