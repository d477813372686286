#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace fpmatrix::probe {

struct Compiler {
  std::string id;        ///< The family and major version: "gcc-12".
  std::string family;    ///< "gcc" (gfortran too), "clang" or "nvcc".
  std::string version;   ///< "12.2.0".
  std::string banner;    ///< The line of `--version` that holds the version.
  fs::path path;         ///< As found: clang and ccache act on the name that they are called by.
  std::string identity;  ///< Changes with the program, and with the variables that it reads.
  bool on_gpu = false;   ///< Where what it builds runs.

  [[nodiscard]] int major() const { return std::stoi(version); }
};

/// Asks a program, named or by path, what it is. Throws Error unless it is a supported compiler.
Compiler identify_compiler(const std::string& program);

/// Every distinct C++ and CUDA compiler on this machine. Of each family the unversioned one
/// comes first.
std::vector<Compiler> discover_compilers();

}  // namespace fpmatrix::probe
