#pragma once

#include <map>
#include <memory>
#include <set>

#include "driver/attribute/evidence.hpp"
#include "driver/order/model.hpp"
#include "driver/plan/configuration.hpp"

namespace fpmatrix::attribute {

using plan::Configuration;

/// One kernel's instructions in one build. Builds with equal code share one.
struct Code {
  std::map<code::View, code::Instructions> views;
  code::Instructions late_fusions;  ///< The FMAs that ptxas made where the PTX has none.
  mutable std::uint64_t known_signature = 0;

  /// The floating-point work: the x86, or the PTX with the late fusions.
  [[nodiscard]] code::Instructions executed() const;
  /// Traced when first asked for: that is slow, and most code is never in question.
  [[nodiscard]] std::uint64_t signature() const;
};

/// What is known of one case in one configuration.
struct Seen {
  std::string result;                ///< Empty if it did not run.
  std::shared_ptr<const Code> code;  ///< Null if it was not built.
  ControlWords control;
  std::string math_library;
  std::shared_ptr<const order::Model> model;  ///< Null unless its order was looked for.
  code::Instructions arithmetic;  ///< In place of `code`, from a back end without listings.
};

/// One case, and every configuration that has been tried on it.
struct Subject {
  Configuration baseline;
  std::set<std::string> uses;  ///< Matched against Axis::needs.
  int significand_bits = 0;
  std::map<Configuration, Seen> seen;
  std::set<Configuration> out_of_reach;  ///< Asked for, but it cannot be built or run for now.

  [[nodiscard]] const Seen* find(const Configuration& configuration) const {
    const auto found = seen.find(configuration);
    return found == seen.end() ? nullptr : &found->second;
  }
  /// The value at which the axis takes no part in a difference from the baseline.
  [[nodiscard]] const std::string& neutral(const Configuration& configuration,
                                           const plan::Axis& axis) const;
  /// Whether the axis is off its neutral value, and could matter to this code.
  [[nodiscard]] bool is_choice(const Configuration& configuration, const plan::Axis& axis) const;
};

/// Two configurations that differ in one axis, or in the compiler alone, and what their code shows.
struct Experiment {
  Configuration with;
  Configuration without;
  const plan::Axis* axis = nullptr;  ///< Null for the compiler.
  Strings mechanisms;
  Strings evidence;  ///< One sentence for each mechanism.
  /// Models of both sides give their bits, so the mechanisms are all there is, however many.
  bool replayed = false;

  /// "contract=fast", or "compiler=clang-14".
  [[nodiscard]] std::string choice() const;
};

/// Both sides must have been built.
Experiment examine(const Subject& subject, const Configuration& with, const Configuration& without,
                   const plan::Axis* axis);

}  // namespace fpmatrix::attribute
