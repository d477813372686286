#pragma once

#include <string>
#include <vector>

#include "driver/toolchain/compiler.hpp"

namespace fpmatrix::toolchain {

constexpr const char* aarch64_target = "--target=aarch64-linux-gnu";
constexpr const char* aarch64_emulator = "qemu-aarch64";

/// A back end that is looked for only when it is asked for by name. A library is described as a
/// Compiler whose `path` is its file, and whose `id` is like "blas-openblas" or "opencl-pocl".
struct OptionalFamily {
  std::string name;
  std::string purpose;
  std::string remedy;
  /// Finds what is installed, or throws Error with the reason. Some back ends use one of
  /// `compilers`.
  std::vector<Compiler> (*find)(const std::vector<Compiler>& compilers);
};

const std::vector<OptionalFamily>& optional_families();

/// Adds the installed optional families in `names` to `compilers`. A name may be a family or an id.
/// Returns a message with the reason and the remedy for each missing family.
std::vector<std::string> add_optional(const std::vector<std::string>& names,
                                      std::vector<Compiler>& compilers);

/// Returns whether `name` looks like a shared library, and not like a program.
bool names_library(const std::string& name);
/// Identifies any CBLAS library. Throws Error if it cannot be loaded or lacks the interface.
Compiler identify_blas(const std::string& file);

}  // namespace fpmatrix::toolchain
