#pragma once

#include "driver/experiment/kernel/kernel_experiments.hpp"
#include "driver/numerics/inputs/input_space.hpp"
#include "driver/study/setup.hpp"
#include "driver/subject/kernel/case_factory.hpp"

namespace fpmatrix::study {

/// The most input elements that a kernel may have for a search of its inputs.
inline constexpr long max_searched_elements = 1 << 16;

/// One kernel in two variants, built and ready to run on any inputs.
class VariantPair {
 public:
  /// The request names one kernel, one precision and two variants. Throws Error if one cannot run.
  explicit VariantPair(const StudyRequest& request);

  /// Only the first few items of the kernel are run.
  [[nodiscard]] const kernel::Case& instance() const { return instance_; }
  [[nodiscard]] const inputs::InputSpace& space() const { return space_; }
  [[nodiscard]] const plan::Configuration& variant(int side) const { return variants_.at(side); }
  [[nodiscard]] plan::Flags flags(int side) const {
    return setup_.backends.of(variant(side)).flags(variant(side));
  }

  /// See inputs::RunVariants. Throws Error if a variant crashes or hangs.
  inputs::BothOutputs run(const std::vector<inputs::Edits>& runs);

 private:
  std::vector<kernel::KernelFile> kernels_;
  StudySetup setup_;
  ScratchFolder scratch_;
  build::Builder builder_;
  kernel::JobRunner runner_;
  std::vector<plan::Configuration> variants_;
  kernel::Case instance_;
  inputs::InputSpace space_;
  std::vector<kernel::Job> jobs_;
  int batches_ = 0;
};

}  // namespace fpmatrix::study
