#pragma once

#include <string>
#include <vector>

#include "driver/intervene/source/pin/catalogue.hpp"

namespace fpmatrix::pin {

struct Runtime {
  std::vector<fs::path> objects;
  std::string errors;  ///< Empty if all of them were built.
};

/// Compiles the pins' functions with `a`'s compilers, for a program that is built as `b`.
Runtime compile_runtime(const ScannedProgram& program, const Pins& pins, const PinnedBuild& a,
                        const PinnedBuild& b, const LineSwitches& switches, build::Builder& builder,
                        const fs::path& folder);

}  // namespace fpmatrix::pin
