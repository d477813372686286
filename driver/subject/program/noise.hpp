#pragma once

#include "driver/subject/program/comparison.hpp"

namespace fpmatrix::program {

/// What an executable's symbols say about its repeatability.
struct ProgramTraits {
  bool reads_clock = false;
  bool reads_whole_seconds = false;  ///< time(): two runs within one second can agree by luck.
  bool uses_threads = false;
};
ProgramTraits traits_of(std::string_view executable);

/// Outputs that no flag is to blame for.
struct Noise {
  Places incidental;  ///< Timings, dates, addresses and process numbers.
  Places results;     ///< Whatever else moves between runs of one executable.
};

/// Sorts the outputs that have been seen to move. A coarse timer can stand still for a few runs,
/// so an output that is plainly one counts as incidental even so.
Noise classify_noise(const Comparison& comparison, const Places& moved,
                     const ProgramTraits& traits);

/// The numbers of few digits that would count as timings if they were seen to move.
Places possible_timers(const Comparison& comparison, const ProgramTraits& traits);

/// The most significant digits of any fractional number; 0 if there is none, and INT_MAX for a
/// hexadecimal one.
int most_digits(const Comparison& comparison, const Places& except);

}  // namespace fpmatrix::program
