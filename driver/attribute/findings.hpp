#pragma once

#include <optional>
#include <set>
#include <vector>

#include "driver/attribute/experiment.hpp"
#include "driver/attribute/variant_choices.hpp"

namespace fpmatrix::attribute {

/// The way back to the baseline's bits, undoing one choice at a time.
struct UndoPath {
  std::vector<Experiment> steps;          ///< Only those that changed the bits.
  std::optional<Configuration> reversal;  ///< Where the baseline's bits came back, if they did.
  /// What a replay of its two ends shows, if anything. Steps can cancel: a library may fuse by
  /// default, and not with the choice that the trail starts from.
  Strings net_mechanisms;

  [[nodiscard]] Strings mechanisms() const;
  /// Confirmed if it ends in a reversal, and each step shows one mechanism or is replayed.
  [[nodiscard]] ProofStatus status() const;
  /// Returns the steps whose code shows no mechanism, each as its axis and the result that it led
  /// to. Only the same experiments can then show that two variants have the same cause.
  [[nodiscard]] Strings unread_steps(const CaseObservations& subject) const;
};

/// Choices that give a result, and no longer do if any one is undone.
struct MinimalVariant {
  Configuration configuration;
  Strings choices;
};

/// The variants that give one result through the same mechanisms.
struct Finding {
  std::string result;
  std::vector<Configuration> variants;
  std::vector<MinimalVariant> causes;  ///< Each is enough alone; the simplest is first.
  UndoPath undo_path;                  ///< Of the first cause.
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
Attribution attribute_case(const CaseObservations& subject,
                           const std::vector<Configuration>& variants);

}  // namespace fpmatrix::attribute
