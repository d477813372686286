#pragma once

#include <deque>
#include <map>
#include <memory>

#include "driver/backend/flag_prober.hpp"
#include "driver/order/model.hpp"
#include "driver/run/jobs.hpp"

namespace fpmatrix::study {

inline const run::Observation varying{run::Status::nondeterministic,
                                      "two runs gave different bits"};

/// One translation unit of kernels, built one way.
struct Binary {
  Strings symbols;
  fs::path compiled;
  backend::Product product;
  std::vector<Strings> commands;
  std::string failure;  ///< Why it did not build: the tool's output.
};

struct Variant {
  plan::Configuration configuration;
  const backend::FlagVerdict* refusal = nullptr;
  std::deque<Binary> binaries;
  std::map<const kernel::Case*, run::Observation> observations;
  std::map<const kernel::Case*, std::shared_ptr<const order::Model>> models;

  [[nodiscard]] const Binary* binary_of(const kernel::Case& instance) const;
};

}  // namespace fpmatrix::study
