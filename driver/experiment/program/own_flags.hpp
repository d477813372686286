#pragma once

#include "driver/subject/program/program_builder.hpp"

// A project's own flags come before a build's, so the later win. But a flag that is merely absent
// cancels nothing: what is under study has to be taken out of the project.
namespace fpmatrix::experiment {

/// The recipe's build with the project's own flags before it. Where sources differ, it has those
/// of the one that allows the most, among the sources that the recipe's edits reach.
program::Build in_force(const program::Recipe& recipe, const program::Program& program);

/// Takes out the project's flags that one side names and the other does not.
void yield_to_sides(program::Program& program, const program::Build& a, const program::Build& b);

/// Takes out the project's flags that a matrix decides. An instruction set stays where only some
/// sources ask for it, since their intrinsics need it.
void yield_to_matrix(program::Program& program);

}  // namespace fpmatrix::experiment
