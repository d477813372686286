#pragma once

#include "driver/experiment/kernel/variant.hpp"
#include "support/json.hpp"

namespace fpmatrix::experiment {

/// The binaries that a saved study has built, and what its shards saw of them.
class SavedBinaries {
 public:
  SavedBinaries() = default;
  /// Throws Error if `folder` lacks one of the files.
  SavedBinaries(const Json& work, const fs::path& folder);

  /// Null if there is none.
  [[nodiscard]] const KernelBinary* binary(const plan::Configuration& variant,
                                           const kernel::Case& instance) const;
  [[nodiscard]] const kernel::JobResult* observation(const plan::Configuration& variant,
                                                     const kernel::Case& instance) const;

  /// The ids of the variants that have a binary for the case.
  [[nodiscard]] Strings variants_for(const kernel::Case& instance) const;

  /// These binaries with those of `variants`, and the observations of `variants` alone.
  [[nodiscard]] Json saved_with(const std::map<std::string, Variant>& variants) const;

 private:
  std::multimap<std::string, KernelBinary> binaries_;
  std::map<std::string, kernel::JobResult> observations_;
};

}  // namespace fpmatrix::experiment
