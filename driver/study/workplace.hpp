#pragma once

#include "driver/results/output_folder.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::study {

/// Holds the output folder, and brings a resumed study's files into it.
class Workplace {
 public:
  explicit Workplace(const Request& request);

 private:
  results::StudyFolder folder_;
};

}  // namespace fpmatrix::study
