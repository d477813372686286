#pragma once

#include "driver/subject/program/program_builder.hpp"

// A project's own flags come before a build's, so the build's override them. But leaving a flag out
// overrides nothing, so the flags under study have to be removed from the project.
namespace fpmatrix::experiment {

struct ProgramPair;

/// Returns the recipe's build with the project's own flags in front. If sources have different
/// flags, it takes the loosest among the sources that the recipe's edits apply to.
program::Build in_force(const program::Recipe& recipe, const program::Program& program);

/// Removes the project's flags that one of A and B names and the other does not.
void drop_flags_of_one_side(program::Program& program, const program::Build& a,
                            const program::Build& b);

/// The pair's program was read with B's variables, and `as_a` with A's. This moves the flags in
/// which the two differ from the project to the sides. Throws Error if they differ in more than
/// flags that all sources share.
void give_sides_their_flags(const program::Program& as_a, ProgramPair& pair);
/// Removes the project's flags that a matrix sets. An instruction set flag stays if only some
/// sources have it, because their intrinsics need it.
void drop_flags_of_matrix(program::Program& program);

}  // namespace fpmatrix::experiment
