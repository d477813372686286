#pragma once

#include "driver/attribute/program/common.hpp"

namespace fpmatrix::explain {

/// A mechanism that an explanation names, and the lines that it blames.
struct BlamedMechanism {
  std::string mechanism;
  pin::Lines lines;
};

/// Where the code of a build shows a mechanism against the baseline's.
enum class Shown { on_lines, on_lines_of_baseline, anywhere, anywhere_in_baseline };
/// For each mechanism, every way in which it shows.
using ShownMechanisms = std::vector<std::set<Shown>>;

/// Reads the code of `builds.b()` and of the baseline, which is `builds.a()`.
ShownMechanisms find_shown_mechanisms(ProgramBuilds& builds,
                                      const std::vector<BlamedMechanism>& blamed);

/// Returns whether a build with the same result as an explained one has evidence of the same causes
/// at the same lines. Returns nothing if the explained build's code does not show some cause.
std::optional<bool> shows_same_causes(const ShownMechanisms& explained,
                                      const ShownMechanisms& other);

}  // namespace fpmatrix::explain
