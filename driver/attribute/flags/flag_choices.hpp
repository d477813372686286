#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// The edits of `from` that bring it to `to`, the finest first. It asks the compiler what the two
/// command lines mean. If the compilers differ, they bring it as near as its own flags can.
Choices choices_towards(ProgramBuilds& builds, CodeView& code, const Recipe& from,
                        const Recipe& to);

/// What can undo a mechanism in the recipe, the narrowest first. `calls` are the maths routines
/// in question.
Choices undo_choices(const ProgramBuilds& builds, const Recipe& recipe,
                     const std::string& mechanism, const std::set<std::string>& calls);

/// Together they make the build compute as the source is written.
Choices strict_choices(const Build& build, const program::Program& program);

/// The mechanisms that the recipe's flags and defaults allow.
Strings allowed_mechanisms(const ProgramBuilds& builds, const Recipe& recipe);

}  // namespace fpmatrix::explain
