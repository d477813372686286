#pragma once

#include <functional>
#include <map>
#include <memory>
#include "driver/code/listing.hpp"
#include "driver/numerics/order/model.hpp"

namespace fpmatrix::experiment {

/// The floating-point modes that a process starts with. The defaults are the ABI's.
struct ControlWords {
  unsigned mxcsr = 0x1f80;
  unsigned x87 = 0x37f;
  bool operator==(const ControlWords&) const = default;
};

/// What one build executes for the code in question: a kernel, a whole program or a single line.
struct ExecutedCode {
  code::Instructions instructions;
  ControlWords control;
  std::string math_library;  ///< If two builds differ in this, any maths call may differ.
  bool sass_known = false;   ///< The instructions include the fusions that ptxas made.
  std::function<std::uint64_t()>
      signature;  ///< If set, returns the instructions' cached signature.
};

/// One kernel's instructions in one build. Builds with equal code share one.
struct Code {
  std::map<code::View, code::Instructions> views;
  code::Instructions late_fusions;  ///< The FMAs that ptxas made where the PTX has none.
  mutable std::uint64_t known_signature = 0;

  /// Returns the floating-point work: the x86, or the PTX with the late fusions.
  [[nodiscard]] code::Instructions executed() const;
  /// Returns the signature of executed(). It is computed on first use, because that is slow and
  /// most code never needs it.
  [[nodiscard]] std::uint64_t signature() const;
};

/// What an experiment found out about one case in one variant, for a kernel or a program.
struct Observation {
  std::string result;                ///< Identifies the output. Empty if it did not run.
  std::shared_ptr<const Code> code;  ///< Null if it was not built, or its code was not read.
  ControlWords control;
  std::string math_library;
  std::shared_ptr<const order::Model> model;  ///< Null unless its summation order was sought.
  std::string executable;                     ///< If set, only equal executables share this id.
};

}  // namespace fpmatrix::experiment
