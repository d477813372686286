#pragma once

#include <optional>
#include <set>
#include <vector>

#include "driver/attribute/experiment.hpp"

namespace fpmatrix::attribute {

enum class Standing { confirmed, suspected, unexplained };

/// The way back to the baseline's bits, undoing one choice at a time.
struct Trail {
  std::vector<Experiment> steps;          ///< Only those that changed the bits.
  std::optional<Configuration> reversal;  ///< Where the baseline's bits came back, if they did.
  /// What a replay of its two ends shows, if anything. Steps can cancel: a library may fuse by
  /// default, and not with the choice that the trail starts from.
  Strings net_mechanisms;

  [[nodiscard]] Strings mechanisms() const;
  /// Confirmed if it ends in a reversal, and each step shows one mechanism or is replayed.
  [[nodiscard]] Standing standing() const;
};

/// Choices that give a result, and no longer do if any one is undone.
struct Cause {
  Configuration configuration;
  Strings choices;
};

/// The variants that give one result through the same mechanisms.
struct Finding {
  std::string result;
  std::vector<Configuration> variants;
  std::vector<Cause> causes;  ///< Each is enough alone; the simplest is first.
  Trail trail;                ///< Of the first cause.
  /// It needs a build that is out of reach. Until then its one cause is just its simplest variant,
  /// and if the trail needs that build too, the trail is empty.
  bool pending = false;
};

struct Attribution {
  std::vector<Finding> findings;
  /// Not yet tried, and needed. The findings are final once this is empty.
  std::set<Configuration> wanted;
};

/// Explains each of `variants` whose result is not the baseline's. Pure: it asks for the
/// experiments that it lacks, and the caller runs them and calls again.
Attribution attribute_case(const Subject& subject, const std::vector<Configuration>& variants);

}  // namespace fpmatrix::attribute
