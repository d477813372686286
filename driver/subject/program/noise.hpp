#pragma once

#include "driver/subject/program/comparison.hpp"

namespace fpmatrix::program {

/// What an executable's symbols say about its repeatability.
struct ProgramTraits {
  bool reads_clock = false;
  /// Whether it calls time(). If so, two runs within one second can agree by chance.
  bool reads_whole_seconds = false;
  bool uses_threads = false;
};
ProgramTraits traits_of(std::string_view executable);

/// The outputs whose differences are not caused by any flag.
struct Noise {
  Places incidental;  ///< Timings, dates, addresses and process ids.
  Places results;     ///< All other outputs that vary between runs of one executable.
};

/// Classifies the outputs in `moved`, which varied between runs. A coarse timer can repeat its
/// value for a few runs, so an obvious timer counts as incidental even if it did not vary.
Noise classify_noise(const Comparison& comparison, const Places& moved,
                     const ProgramTraits& traits);

/// Returns the numbers with few digits that would count as timings if they varied between runs.
Places possible_timers(const Comparison& comparison, const ProgramTraits& traits);

/// Returns the largest count of significant digits in any fractional number outside `except`.
/// Returns 0 if there is no such number, and INT_MAX if one is hexadecimal.
int most_digits(const Comparison& comparison, const Places& except);

}  // namespace fpmatrix::program
