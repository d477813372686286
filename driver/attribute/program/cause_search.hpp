#pragma once

#include "driver/attribute/program/partial_answer.hpp"

namespace fpmatrix::explain {

/// Tries the broadest likely fix, unless one is known, so that the user has one early.
void offer_quick_fix(ProgramExperiments& experiments, CodeView& code, PartialAnswer& proved);

struct SearchOptions {
  bool host_against_device = false;  ///< See ExplainRequest.
  /// It is called once the flags and a fix are known, before the slow search for lines.
  std::function<void()> before_lines;
  bool finds_lines = true;
};

/// Runs the stages of the search once: flags, faults, lines and the fix. Returns nothing if the
/// open sources are too few to explain the difference.
std::optional<Explanation> search_for_causes(ProgramExperiments& experiments, CodeView& code,
                                             EditedSources& edited_sources, PartialAnswer& proved,
                                             const SearchOptions& options);

}  // namespace fpmatrix::explain
