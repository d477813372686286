#pragma once

#include <string>
#include <vector>

#include "driver/toolchain/family.hpp"
#include "support/architecture.hpp"

namespace fpmatrix::toolchain {

/// An installed compiler, or a library that takes a compiler's place in a study.
struct Compiler {
  std::string id;       ///< The family and major version: "gcc-12".
  std::string family;   ///< The family's name, for ids and messages. traits() has its rules.
  std::string version;  ///< "12.2.0".
  std::string banner;   ///< The line of `--version` that holds the version.
  /// Symbolic links are not resolved, because clang and ccache act on the name they are called by.
  fs::path path;
  std::string identity;  ///< A digest that changes with the program and its environment variables.
  bool on_gpu = false;   ///< Whether what it builds runs on a GPU.

  Architecture architecture = native_architecture;
  /// Flags that every command needs: a cross compiler's target, or nvcc's host compiler.
  Strings fixed_flags;
  std::string problem;  ///< Why it cannot compile as it is set up, and what to do. Usually empty.

  /// Returns the path, the fixed flags and then these words.
  [[nodiscard]] Strings command(const Strings& words = {}) const;
  [[nodiscard]] bool is_cross() const { return architecture != native_architecture; }
  [[nodiscard]] int major() const { return std::stoi(version); }
  [[nodiscard]] const Family& traits() const { return family_named(family); }
  /// Whether it is a script, which may do anything with its arguments.
  [[nodiscard]] bool is_script() const;
  /// Whether it should be started once for many commands. See kernels/runners/compiler_server.hpp.
  [[nodiscard]] bool may_use_server() const { return traits().starts_slowly && !is_script(); }
  /// Whether it compiles CUDA, and hands host code to another compiler.
  [[nodiscard]] bool is_cuda() const { return !traits().host.empty(); }
};

/// Identifies a compiler, given by name or path, from its --version. Throws Error if it is missing
/// or not supported.
Compiler identify_compiler(const std::string& program);

/// Moves the options that choose a target from `flags` to the compiler. Throws Error for a target
/// that is not supported.
void take_target(Strings& flags, Compiler& compiler);

/// Returns every distinct installed compiler for this machine. Within each family, those that $CXX,
/// $CC and $FC name come first, and then the one without a version in its name.
std::vector<Compiler> discover_compilers();

}  // namespace fpmatrix::toolchain
