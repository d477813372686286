#pragma once

#include <vector>

#include "driver/plan/plan.hpp"
#include "driver/study/request.hpp"
#include "driver/subject/backend/backend.hpp"

namespace fpmatrix::study {

/// The machine, compilers and plan for a request. Constructing it builds nothing.
struct StudySetup {
  explicit StudySetup(const StudyRequest& request);
  StudySetup(const StudySetup&) = delete;
  StudySetup& operator=(const StudySetup&) = delete;

  toolchain::Machine machine;
  backend::Backends backends;
  std::vector<toolchain::Compiler> compilers;
  std::string matrix_name;
  std::vector<plan::Configuration> plan;   ///< The baseline is first.
  plan::Selection selected;                ///< The filters that the plan was made with.
  plan::PrecisionLimits precision_limits;  ///< Empty if the request names precisions itself.
  std::string why_no_builds;  ///< Why a resumed study cannot build here. Empty if it can.
};

}  // namespace fpmatrix::study
