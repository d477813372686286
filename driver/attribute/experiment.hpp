#pragma once

#include <map>
#include <memory>
#include <set>

#include "driver/attribute/proof.hpp"
#include "driver/numerics/order/model.hpp"
#include "driver/plan/configuration.hpp"

namespace fpmatrix::attribute {

using experiment::Code;
using experiment::ExecutedCode;
using experiment::Observation;
using plan::Configuration;

/// One case, and every configuration that has been tried on it.
struct CaseObservations {
  Configuration baseline;
  std::set<std::string> uses;  ///< Matched against Axis::needs.
  int significand_bits = 0;
  std::map<Configuration, Observation> seen;
  std::set<Configuration> out_of_reach;  ///< Wanted, but cannot be built or run here.

  /// Whether to reduce each finding's cause to its fewest choices, which takes further builds.
  bool minimises_causes = true;

  [[nodiscard]] const Observation* find(const Configuration& configuration) const {
    const auto found = seen.find(configuration);
    return found == seen.end() ? nullptr : &found->second;
  }
  /// Returns the value at which the axis plays no part in a difference from the baseline.
  [[nodiscard]] const std::string& neutral(const Configuration& configuration,
                                           const plan::Axis& axis) const;
  /// Returns whether the axis is not at its neutral value, and could matter to this code.
  [[nodiscard]] bool is_choice(const Configuration& configuration, const plan::Axis& axis) const;
};

/// Two configurations that differ in one axis, or in the compiler alone, and what their code shows.
struct Experiment {
  Configuration with;
  Configuration without;
  const plan::Axis* axis = nullptr;  ///< Null if it is the compiler that differs.
  Strings mechanisms;
  Strings evidence;  ///< One sentence for each mechanism.
  /// True if models reproduce both sides' results. The list of mechanisms is then complete, however
  /// long it is.
  bool replayed = false;

  /// Returns the choice that differs, such as "contract=fast" or "compiler=clang-14".
  [[nodiscard]] std::string choice() const;
};

/// Compares the code of two variants, and returns the mechanisms that it shows. Both must have been
/// built.
Experiment examine(const CaseObservations& subject, const Configuration& with,
                   const Configuration& without, const plan::Axis* axis);

}  // namespace fpmatrix::attribute
