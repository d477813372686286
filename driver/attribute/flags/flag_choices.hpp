#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// Returns the build's settings, and the passes and parameters that its compiler derives from them.
Settings settings_and_passes(const Build& build, const FlagRules& rules);

/// Returns the edits that turn `from` into `to`, the narrowest first. It asks the compiler what the
/// two command lines mean. If the compilers differ, the edits get as near as the flags of `from`'s
/// compiler can.
Choices choices_towards(ProgramBuilds& builds, CodeView& code, const Recipe& from,
                        const Recipe& to);

/// Returns the flags that can undo a mechanism in the recipe, the narrowest first. `calls` are the
/// maths routines involved.
Choices undo_choices(const ProgramBuilds& builds, const Recipe& recipe,
                     const std::string& mechanism, const std::set<std::string>& calls);
/// Returns the narrowest flags that undo the mechanism. Broader ones would undo others too.
Choices narrowest_undoing(const ProgramBuilds& builds, const Recipe& recipe,
                          const std::string& mechanism, const std::set<std::string>& calls);

/// Returns the -D and -U flags that give `from` the predefined macros of `to`.
Strings macro_flags_towards(const ProgramBuilds& builds, const Recipe& from, const Recipe& to);

/// Returns the choices that together make the build compute exactly as the source is written.
Choices strict_choices(const Build& build, const program::Program& program);

/// Returns the mechanisms that the recipe's flags and defaults allow.
Strings allowed_mechanisms(const ProgramBuilds& builds, const Recipe& recipe);

}  // namespace fpmatrix::explain
