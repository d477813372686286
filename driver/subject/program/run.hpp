#pragma once

#include <string>

#include "support/text.hpp"

namespace fpmatrix::program {

/// The placeholder content of an output file that a run did not write.
inline const std::string unwritten_file = "(not written)";

/// The result of one run of a program.
struct Run {
  /// False if it was stopped. Its output is then ignored, unless `stopped_early` is set.
  bool finished = true;
  bool succeeded = true;
  std::string ending = "exit status 0";
  Strings streams;  ///< Stdout, then each output file.
  std::string errors;
  double seconds = 0;
  double cpu_seconds = 0;
  bool timed_out = false;
  bool crashed = false;
  /// Whether it was stopped because its output so far was enough. If so, only the start of stdout
  /// is known.
  bool stopped_early = false;
};

}  // namespace fpmatrix::program
