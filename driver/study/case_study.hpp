#pragma once

#include <vector>

#include "driver/attribute/findings.hpp"
#include "driver/kernel/kernel.hpp"

namespace fpmatrix::study {

/// The variants of the matrix that gave one result.
struct Group {
  std::string result;
  std::vector<plan::Configuration> variants;
};

/// All that a study learns about one case.
struct CaseStudy {
  const kernel::Case* instance;
  attribute::Subject subject;
  std::vector<plan::Configuration> variants;  ///< Those of the matrix that have this case.
  std::vector<Group> groups;                  ///< The baseline's is first.
  std::vector<attribute::Finding> findings;
  kernel::Cases sweep;  ///< The same kernel at other sizes, run by each group's first variant.
};

}  // namespace fpmatrix::study
