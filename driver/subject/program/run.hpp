#pragma once

#include <string>

#include "support/text.hpp"

namespace fpmatrix::program {

/// Stands for the content of an output file that a run did not write.
inline const std::string unwritten_file = "(not written)";

/// What one run of a program left behind.
struct Run {
  bool finished = true;  ///< False if a limit stopped it. Its output then counts for nothing.
  bool succeeded = true;
  std::string ending = "exit status 0";
  Strings streams;  ///< Stdout, then each output file.
  std::string errors;
  double seconds = 0;
  double cpu_seconds = 0;
  bool timed_out = false;
  bool crashed = false;
  /// It was stopped once its output had settled a question. Only the start of stdout is known.
  bool stopped_early = false;
};

}  // namespace fpmatrix::program
