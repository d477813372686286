#pragma once

#include <string>
#include <vector>

#include "driver/toolchain/family.hpp"
#include "support/files.hpp"

namespace fpmatrix::toolchain {

/// An installed compiler, or a library that takes a compiler's place in a study.
struct Compiler {
  std::string id;       ///< The family and major version: "gcc-12".
  std::string family;   ///< For ids and messages. What a family can do is in traits().
  std::string version;  ///< "12.2.0".
  std::string banner;   ///< The line of `--version` that holds the version.
  fs::path path;        ///< Links are kept, as clang and ccache act on the name they are called by.
  std::string identity;  ///< Changes with the program, and with the variables that it reads.
  bool on_gpu = false;   ///< Whether what it builds runs on a GPU.

  [[nodiscard]] int major() const { return std::stoi(version); }
  [[nodiscard]] const Family& traits() const { return family_named(family); }
  /// Whether it compiles CUDA, and hands host code to another compiler.
  [[nodiscard]] bool is_cuda() const { return !traits().host.empty(); }
};

/// Asks a program, named or by path, what it is. Throws Error unless it is a supported compiler.
Compiler identify_compiler(const std::string& program);

/// Returns every distinct compiler on this machine. Of each family, the one without a version in
/// its name comes first.
std::vector<Compiler> discover_compilers();

}  // namespace fpmatrix::toolchain
