#pragma once

#include "driver/experiment/kernel/variant.hpp"
#include "support/json.hpp"

namespace fpmatrix::experiment {

/// The binaries that a saved study has built, and the results that its shards got from them.
class SavedBinaries {
 public:
  SavedBinaries() = default;
  /// Throws Error if `folder` lacks one of the files.
  SavedBinaries(const Json& work, const fs::path& folder);

  /// These return null if nothing was saved for the variant and case.
  [[nodiscard]] const KernelBinary* binary(const plan::Configuration& variant,
                                           const kernel::Case& instance) const;
  [[nodiscard]] const kernel::JobResult* observation(const plan::Configuration& variant,
                                                     const kernel::Case& instance) const;

  /// Returns the ids of the variants that have a binary for the case.
  [[nodiscard]] Strings variants_for(const kernel::Case& instance) const;

  /// Returns the JSON to save: these binaries and those of `variants`, but only the observations of
  /// `variants`.
  [[nodiscard]] Json saved_with(const std::map<std::string, Variant>& variants) const;

 private:
  std::multimap<std::string, KernelBinary> binaries_;
  std::map<std::string, kernel::JobResult> observations_;
};

}  // namespace fpmatrix::experiment
