#pragma once

#include <optional>
#include <set>
#include <string>

#include "support/json.hpp"
#include "support/text.hpp"

namespace fpmatrix::toolchain {

struct Gpu {
  std::string name;
  int architecture = 0;  ///< 90 for sm_90.
  std::string driver;    ///< The CUDA version that the driver supports.
};

struct Machine {
  std::string cpu;
  std::set<std::string> cpu_features;
  std::string system;
  std::string libc;
  std::optional<Gpu> gpu;  ///< The first GPU in CUDA_VISIBLE_DEVICES.
  std::string why_no_gpu;
  int cores = 0;
  Strings loader_settings;  ///< The environment variables that select a program's library code.
  Strings launcher;         ///< The prefix for each command that runs on this machine.
  int copies = 1;           ///< How many copies of a command the launcher starts.
  int target_sm = 0;  ///< If not 0, CUDA code is compiled for this architecture, not for `gpu`.

  /// Returns a digest of the fields that could change a binary's output.
  [[nodiscard]] std::string identity() const;
};

/// Describes the machine on which the launcher runs commands, or the local one if it is empty.
Machine probe_machine(const Strings& launcher = {});

/// Returns the JSON that `fpmatrix doctor --machine` prints.
Json machine_facts(const Machine& machine);
/// Parses the JSON that machine_facts returns.
Machine machine_with(const Json& facts);

}  // namespace fpmatrix::toolchain
