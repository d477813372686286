#pragma once

#include "driver/numerics/trace/gap_history.hpp"

namespace fpmatrix::trace {

/// One operation, as A and B ran it.
struct Parting {
  Record a;
  Record b;
  std::uint64_t execution = 0;  ///< How often A had run that operation, this time included.
};

/// An output whose gap is to be followed back.
struct WatchedOutput {
  double a = 0;
  double b = 0;
  double precision = 0;  ///< How far the printed numbers may be from the computed ones.
};

struct PairingOptions {
  /// True if both runs are of one executable, so that they run the same sites until a decision
  /// flips.
  bool is_one_executable = false;
  /// True if operations that share an operand are paired however far apart their results are.
  bool expects_large_gaps = false;
  std::optional<WatchedOutput> watched;
  std::function<bool()> is_out_of_time;
};

struct PairedTraces {
  std::optional<Parting> first_value;
  std::optional<Parting> first_decision;
  std::optional<Gap> watched_gap;
  /// True if one run went on from a value that the other printed.
  bool one_side_went_on = false;
  std::uint64_t operations = 0;  ///< Those of A that were read.
  std::uint64_t paired = 0;
  bool is_whole = true;  ///< False if time ran out.
};

struct TracedSide {
  const std::vector<Site>& sites;
  ByteSource bytes;
};

/// Compares two traces as they arrive, in constant memory. docs/trace.md has the rules.
PairedTraces pair_traces(const TracedSide& a, const TracedSide& b, const PairingOptions& options);

}  // namespace fpmatrix::trace
