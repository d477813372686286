#pragma once

// Chooses the libclang that the helper fpmatrix-sites loads.

#include <string>
#include <vector>

#include "support/process.hpp"

namespace fpmatrix::pin {

struct Libclang {
  fs::path file;
  std::vector<int> version;
  /// Starts the helper with this library. Add the file of a request to its words.
  Command helper;
  std::string problem;  ///< Why it cannot be used, or empty if it can.
};

/// Returns the file that FPMATRIX_LIBCLANG names, or else every libclang that can be found. It
/// loads none of them.
std::vector<fs::path> libclang_files();

/// Returns the newest of libclang_files() that loads. If none does, `problem` says what to do.
const Libclang& chosen_libclang();

}  // namespace fpmatrix::pin
