#pragma once

#include "driver/report/results/output_folder.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::study {

/// Locks the output folder, and copies or links a resumed study's files into it.
class StudyWorkspace {
 public:
  explicit StudyWorkspace(const StudyRequest& request);

 private:
  results::StudyFolder folder_;
};

}  // namespace fpmatrix::study
