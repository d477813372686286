#pragma once

#include <string>

#include "driver/support/files.hpp"
#include "driver/support/text.hpp"

namespace fpmatrix::study {

/// What `fpmatrix study` was asked, as typed.
struct Request {
  Strings inputs;
  Strings kernels;
  std::string matrix = "default";
  Strings compilers;
  Strings axes;
  Strings variants;
  Strings precisions;
  int size = 4096;
  int seed = 1;
  std::string distribution;
  double timeout_seconds = 10;
  std::string output = "fpmatrix-results";
  int jobs = 1;
  std::vector<double> given_inputs;  ///< No option sets it: see kernel::InputOptions.

  /// Builds, inputs and outputs, kept for the next run. It is safe to delete.
  [[nodiscard]] fs::path work_folder() const { return fs::path(output) / "work"; }
};

/// The words of options that repeat or take a list with commas.
inline Strings listed(const Strings& options) {
  Strings words;
  for (const std::string& option : options) {
    for (const std::string_view word : split(option, ',')) {
      if (!trim(word).empty()) words.emplace_back(trim(word));
    }
  }
  return words;
}

}  // namespace fpmatrix::study
