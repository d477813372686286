#pragma once

#include "driver/subject/program/comparison.hpp"
#include "driver/subject/program/runner.hpp"

// Finds the outputs that come from the clock, by running the program with a clock that follows a
// script. Real runs cannot show them all: a date, or a timer with few digits, stays the same.
namespace fpmatrix::program {

struct ClockEffects {
  Places moved;  ///< The outputs of A that the scripted clock moves.
  /// Those of the moving outputs that A and B agree on when they measure the same durations at
  /// different times of day. A result that is seeded by the time of day is not among them.
  Places durations;
};

/// Runs A (side 0) or B (side 1).
using RunSide = std::function<Run(int side, const RunOptions& options)>;

/// `comparison` holds a real run of A. `moved` are the outputs that moved between real runs, and
/// `of_b` are B's changes.
ClockEffects find_clock_effects(const Comparison& comparison, const Places& moved,
                                const Changes& of_b, const RunSide& run);

/// Returns options with which every run reads the same times from the clock.
RunOptions with_equal_clocks();

/// Returns the limits for a run with the scripted clock, which a program may wait for in vain.
Limits scripted_limits(const Run& real);

}  // namespace fpmatrix::program
