#pragma once

#include "driver/subject/program/comparison.hpp"
#include "driver/subject/program/runner.hpp"

// These functions tell timings from results by experiment. Builds A and B each run with a scripted
// clock, which gives both the same durations but different times of day.
namespace fpmatrix::program {

/// Returns the options that run A (side 0) or B (side 1) with the scripted clock.
RunOptions with_scripted_clock(int side);

/// Takes the changes between a scripted run and a real one, and returns them. It returns none if
/// the clock changed how the program ends or how many lines it prints, as it would if the program
/// has its own time limit.
Changes moved_by_clock(Changes changes);

/// Returns the numbers that depend only on durations. They are equal in the two scripted runs, and
/// far from the real value. A result that is seeded by the time of day is not among them.
Places durations_among(const Changes& of_a, const Changes& of_b);

}  // namespace fpmatrix::program
