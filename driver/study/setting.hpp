#pragma once

#include <vector>

#include "driver/backend/backend.hpp"
#include "driver/plan/plan.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::study {

/// The machine that runs, the compilers and the plan for a request. Nothing is built.
struct Setting {
  explicit Setting(const Request& request);
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;

  probe::Machine machine;
  backend::Backends backends;
  std::vector<probe::Compiler> compilers;
  std::string matrix_name;
  std::vector<plan::Configuration> plan;   ///< The baseline is first.
  plan::PrecisionLimits precision_limits;  ///< Empty if the request names precisions itself.
  std::string why_no_builds;               ///< Why a resumed study can build nothing more here.
};

}  // namespace fpmatrix::study
