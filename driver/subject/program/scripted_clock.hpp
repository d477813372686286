#pragma once

#include "driver/subject/program/comparison.hpp"
#include "driver/subject/program/runner.hpp"

// Tells timings from results by experiment: A and B are each run with a clock that gives the same
// durations, but another time of day.
namespace fpmatrix::program {

/// Options for a run of A (side 0) or B (side 1) with such a clock.
RunOptions with_scripted_clock(int side);

/// How such a run departs from a real one. Nothing if the clock changed how the program ends or how
/// many lines it prints, as a time limit of its own would.
Changes moved_by_clock(Changes changes);

/// The numbers that depend on durations alone: they are equal in those two runs, and far from the
/// real value. A result that is seeded by the time of day is not among them.
Places durations_among(const Changes& of_a, const Changes& of_b);

}  // namespace fpmatrix::program
