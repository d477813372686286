#pragma once

#include <set>

#include "driver/experiment/kernel/kernel_experiments.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Copies each distinct listing to OUTPUT/code/, for `fpmatrix diff`.
class ListingFolder {
 public:
  ListingFolder(fs::path output, const experiment::KernelExperiments& experiments, int jobs);
  /// Returns the path of a listing's copy, relative to the output folder.
  [[nodiscard]] const std::string& copy_of(const fs::path& listing) const {
    return kept_.at(listing);
  }
  /// Removes the listings of earlier runs, and no other file.
  void remove_stale() const;

 private:
  fs::path output_;
  std::map<fs::path, std::string> kept_;
};

/// Returns `variants` for results.json: the plan's variants in order, then the follow-ups.
Json variants_json(const experiment::KernelExperiments& experiments,
                   const std::vector<plan::Configuration>& plan, const backend::Backends& backends,
                   const ListingFolder& listings);

}  // namespace fpmatrix::study
