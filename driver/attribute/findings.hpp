#pragma once

#include <optional>
#include <set>
#include <vector>

#include "driver/attribute/experiment.hpp"
#include "driver/attribute/variant_choices.hpp"

namespace fpmatrix::attribute {

/// The steps from a variant back to the baseline's result, which undo one choice at a time.
struct UndoPath {
  std::vector<Experiment> steps;          ///< Only those that changed the result.
  std::optional<Configuration> reversal;  ///< Where the baseline's result came back, if it did.
  /// The mechanisms found by replaying the path's two ends, if any. They can differ from those of
  /// the steps, which can cancel: a library may fuse by default, but not with the choice that the
  /// path starts from.
  Strings net_mechanisms;

  [[nodiscard]] Strings mechanisms() const;
  /// Returns confirmed if the path ends in a reversal, and each step shows one mechanism or is
  /// replayed.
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
  UndoPath undo_path;                  ///< The path of the first cause.
  /// True if the finding needs a build that cannot be made here. Its only cause is then its
  /// simplest variant. If the undo path needs that build too, the path is empty.
  bool pending = false;
};

struct Attribution {
  std::vector<Finding> findings;
  /// The variants that still have to be tried. The findings are final once this is empty.
  std::set<Configuration> wanted;
};

/// Explains each of `variants` whose result is not the baseline's. The function is pure: it returns
/// the experiments that it lacks, and the caller runs them and calls it again.
Attribution attribute_case(const CaseObservations& subject,
                           const std::vector<Configuration>& variants);

}  // namespace fpmatrix::attribute
