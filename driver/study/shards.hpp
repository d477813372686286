#pragma once

#include "driver/plan/configuration.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::study {

/// The shard's variants: its share, and each compiler's defaults, which may be baselines.
std::vector<plan::Configuration> share_of(const std::vector<plan::Configuration>& plan,
                                          const Shard& shard);

/// One machine's study: whole in one folder or file, or in all of its shards.
struct Gathered {
  std::vector<fs::path> places;  ///< Shards are in order.
  Json saved;                    ///< Of shards: their saved studies, joined. Otherwise null.
};

/// Sorts folders and results files by study. Throws Error for a lost shard, with the command that
/// runs it again, and for shards that do not belong together.
std::vector<Gathered> gather(const Strings& places);

}  // namespace fpmatrix::study
