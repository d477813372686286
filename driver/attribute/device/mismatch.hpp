#pragma once

#include "driver/subject/program/comparison.hpp"

// Reads a program's own comparison of its host and device results. The text only shows where to
// look: no cause is confirmed unless an experiment removes the mismatch.
namespace fpmatrix::explain {

/// Two printed numbers that seem to be one result, computed twice.
struct ResultPair {
  program::OutputPlace host;
  program::OutputPlace device;
  bool is_labelled = false;  ///< If false, it is not known which of the two is the host's.
};

struct PrintedMismatch {
  std::vector<ResultPair> pairs;  ///< Only those that are unequal.
  /// The lines with a word like "mismatch" and no zero.
  int complaints = 0;
  double largest_complaint = 0;  ///< The largest real number on them, or else integer.

  [[nodiscard]] bool empty() const { return pairs.empty() && complaints == 0; }
};

/// Pairs numbers by words such as "CPU" and "GPU", on their lines or in a heading above them, and
/// otherwise by being neighbours and nearly equal. Numbers at `masked` places are left out.
PrintedMismatch find_mismatch(const program::Comparison& run, const program::Places& masked);

/// Returns the finite number at a place, which need not exist in this run.
std::optional<long double> value_at(const program::Comparison& run,
                                    const program::OutputPlace& place);

}  // namespace fpmatrix::explain
