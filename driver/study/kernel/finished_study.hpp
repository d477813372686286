#pragma once

#include "driver/build/builder.hpp"
#include "driver/study/setup.hpp"
#include "driver/subject/kernel/kernel.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Caches the results of a whole kernel study. They stay valid until its options, kernels,
/// compilers or machine change, or a file that its builds read does.
class FinishedStudy {
 public:
  FinishedStudy(const StudyRequest& request, const StudySetup& setup,
                const std::vector<kernel::KernelFile>& kernels);

  /// Returns the output folder's results if they are still valid for this study, and otherwise
  /// null.
  [[nodiscard]] Json cached_results() const;

  /// Marks the saved results as reusable, unless a variant failed and should be tried again.
  void mark_cached(const Json& document, const build::Builder& builder) const;

 private:
  [[nodiscard]] std::string cache_key() const;

  const StudyRequest& request_;
  std::string inputs_digest_;  ///< Empty if this study must not be cached.
};

}  // namespace fpmatrix::study
