#pragma once

#include "driver/subject/program/scripted_clock.hpp"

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

/// Classifies the outputs that moved between real runs, or with the scripted clock. No other output
/// is noise. The text around a number only chooses which kind of noise it is.
Noise classify_noise(const Comparison& comparison, const Places& moved, const ClockEffects& clock,
                     const ProgramTraits& traits);

/// Returns the outputs among `places` that are labelled as a number of threads or ranks.
Places counts_of_workers(const Comparison& comparison, const Places& places);

/// Returns the largest count of significant digits in any fractional number outside `except`.
/// Returns 0 if there is no such number, and INT_MAX if one is hexadecimal.
int most_digits(const Comparison& comparison, const Places& except);

}  // namespace fpmatrix::program
