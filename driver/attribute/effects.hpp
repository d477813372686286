#pragma once

#include <vector>

#include "driver/attribute/experiment.hpp"

namespace fpmatrix::attribute {

/// What one choice did under one compiler, over the pairs of variants that differ in it alone.
struct Effect {
  std::string compiler;
  std::string choice;
  int pairs = 0;         ///< In which both sides ran.
  int bits_changed = 0;  ///< Of those.
};

/// One for each choice that some variant makes, whether or not it has a pair.
std::vector<Effect> measure_effects(const CaseObservations& subject,
                                    const std::vector<Configuration>& variants);

/// For variants that were built but not run: the pairs whose code shows a mechanism. Whether the
/// bits would differ is not known. There is one for each choice and compiler.
std::vector<Experiment> static_findings(const CaseObservations& subject,
                                        const std::vector<Configuration>& variants);

}  // namespace fpmatrix::attribute
