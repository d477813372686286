#pragma once

#include "driver/build/builder.hpp"
#include "driver/study/setup.hpp"
#include "driver/subject/kernel/kernel.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// A kernel study depends on its options, kernels, compilers and machine, and on the files that its
/// builds read. While none of those changes, its results stand.
class FinishedStudy {
 public:
  FinishedStudy(const StudyRequest& request, const StudySetup& setup,
                const std::vector<kernel::KernelFile>& kernels);

  /// The output folder's results, if they are of this very study; else null.
  [[nodiscard]] Json recall() const;

  /// Notes the results just saved, unless something in them deserves another try.
  void remember(const Json& document, const build::Builder& builder) const;

 private:
  [[nodiscard]] std::string seal() const;

  const StudyRequest& request_;
  std::string circumstances_;  ///< Empty for a study that is not to be recalled.
};

}  // namespace fpmatrix::study
