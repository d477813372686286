#pragma once

#include <string>
#include <vector>

#include "driver/toolchain/compiler.hpp"

namespace fpmatrix::toolchain {

constexpr const char* aarch64_target = "--target=aarch64-linux-gnu";
constexpr const char* aarch64_emulator = "qemu-aarch64";

/// A back end that is looked for only when something names it. A library stands where a compiler
/// would: its `path` is its file, and its `id` is "blas-openblas" or "opencl-pocl".
struct OptionalFamily {
  std::string name;
  std::string purpose;
  std::string remedy;
  /// Throws Error with the reason if there is none. Some build on one of `compilers`.
  std::vector<Compiler> (*find)(const std::vector<Compiler>& compilers);
};

const std::vector<OptionalFamily>& optional_families();

/// Adds what is installed of the optional families among `names`, which may be families or ids.
/// Returns, for each that is missing, a sentence with the reason and the remedy.
std::vector<std::string> add_optional(const std::vector<std::string>& names,
                                      std::vector<Compiler>& compilers);

/// Whether `name` is meant as a shared library, and not as a program.
bool names_library(const std::string& name);
/// Any CBLAS. Throws Error if it cannot be loaded or lacks the interface.
Compiler identify_blas(const std::string& file);

}  // namespace fpmatrix::toolchain
