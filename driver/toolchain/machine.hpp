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
  std::optional<Gpu> gpu;  ///< The first that CUDA_VISIBLE_DEVICES shows.
  std::string why_no_gpu;
  int cores = 0;
  Strings loader_settings;  ///< The variables that choose which library code a program gets.
  Strings launcher;         ///< Goes before each command that is to run there.
  int copies = 1;           ///< Of a command, that the launcher starts.
  int target_sm = 0;        ///< If not 0, CUDA code is made for this GPU, and not for `gpu`.

  /// Changes with anything here that could change a binary's output.
  [[nodiscard]] std::string identity() const;
};

/// The machine on which the launcher runs commands; without one, this machine.
Machine probe_machine(const Strings& launcher = {});

/// As `fpmatrix doctor --machine` prints it.
Json machine_facts(const Machine& machine);
Machine machine_with(const Json& facts);

}  // namespace fpmatrix::toolchain
