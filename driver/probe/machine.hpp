#pragma once

#include <optional>
#include <set>
#include <string>

namespace fpmatrix::probe {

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

  /// Changes with anything here that could change a binary's output.
  [[nodiscard]] std::string identity() const;
};

Machine probe_machine();

}  // namespace fpmatrix::probe
