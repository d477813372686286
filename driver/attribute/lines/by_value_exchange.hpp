#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/attribute/program/suspect.hpp"

// A line such as `y = a * x` can leave its arithmetic to a library's templates, which cannot be
// pinned. Its values are exchanged instead: one build saves them, and the other loads them.
namespace fpmatrix::explain {

/// Returns the line with a call added that exchanges the value that it assigns or returns. Returns
/// nothing unless the line is one whole assignment, declaration or return statement.
std::optional<std::string> with_exchange(const std::string& line, std::size_t id);

}  // namespace fpmatrix::explain
