#pragma once

#include "driver/plan/configuration.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::study {

/// Returns the shard's variants. Every shard also gets each compiler's default variant, which may
/// be a baseline.
std::vector<plan::Configuration> share_of(const std::vector<plan::Configuration>& plan,
                                          const Shard& shard);

/// One machine's study: either a single folder or file, or a complete set of shards.
struct Gathered {
  std::vector<fs::path> places;  ///< For shards, these are sorted by index.
  Json saved;                    ///< The shards' saved studies, joined. Null if it has no shards.
};

/// Groups folders and results files by study. Throws Error if shards do not belong together, or if
/// one is missing. The error then gives the command that runs the missing shard.
std::vector<Gathered> gather(const Strings& places);

}  // namespace fpmatrix::study
