#pragma once

#include <deque>
#include <map>
#include <memory>

#include "driver/numerics/order/model.hpp"
#include "driver/subject/backend/flag_prober.hpp"
#include "driver/subject/kernel/jobs.hpp"

namespace fpmatrix::experiment {

inline const kernel::JobResult varying{kernel::Status::nondeterministic,
                                       "two runs gave different bits"};

/// One translation unit of kernels, built one way.
struct KernelBinary {
  Strings symbols;
  fs::path compiled;
  backend::LinkedFiles product;
  std::vector<Strings> commands;
  std::string failure;  ///< The tool's output, if the build failed.
};

struct Variant {
  plan::Configuration configuration;
  const backend::FlagVerdict* refusal = nullptr;
  std::deque<KernelBinary> binaries;
  std::map<const kernel::Case*, kernel::JobResult> observations;
  std::map<const kernel::Case*, std::shared_ptr<const order::Model>> models;

  [[nodiscard]] const KernelBinary* binary_of(const kernel::Case& instance) const;
};

}  // namespace fpmatrix::experiment
