#pragma once

#include <vector>

#include "driver/attribute/experiment.hpp"

namespace fpmatrix::attribute {

/// What one choice did under one compiler, over the pairs of variants that differ in it alone.
struct Effect {
  std::string compiler;
  std::string choice;
  int pairs = 0;         ///< The pairs in which both variants ran.
  int bits_changed = 0;  ///< Those of the pairs whose results differ.
};

/// Returns an Effect for each choice that some variant makes, even if it has no pair.
std::vector<Effect> measure_effects(const CaseObservations& subject,
                                    const std::vector<Configuration>& variants);

/// Returns the pairs whose code shows a mechanism, among variants that were built but not run. It
/// is not known whether their results would differ. There is at most one for each choice and
/// compiler.
std::vector<Experiment> static_findings(const CaseObservations& subject,
                                        const std::vector<Configuration>& variants);

}  // namespace fpmatrix::attribute
