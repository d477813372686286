#pragma once

#include <set>

#include "driver/study/lab.hpp"
#include "driver/support/json.hpp"

namespace fpmatrix::study {

/// OUTPUT/code/, which keeps each distinct listing for `fpmatrix diff`.
class ListingFolder {
 public:
  explicit ListingFolder(fs::path output) : output_(std::move(output)) {}
  /// Returns the copy's path within the output folder.
  std::string keep(code::View view, const fs::path& listing);
  /// Removes the listings of earlier runs, and no other file.
  void remove_stale() const;

 private:
  fs::path output_;
  std::map<fs::path, std::string> kept_;
};

/// The plan's variants in its order, then the follow-ups.
Json variants_json(const Lab& lab, const std::vector<plan::Configuration>& plan,
                   const backend::Backends& backends, ListingFolder& listings);

}  // namespace fpmatrix::study
