#pragma once

#include <array>
#include "driver/attribute/program/partial_answer.hpp"

namespace fpmatrix::explain {

/// What an intervention may use in order to find lines.
struct LineSearch {
  ProgramExperiments& experiments;
  CodeView& code;
  EditedSources& edited_sources;
  PartialAnswer& proved;
};

/// An intervention confirms lines for those suspects that still need some. `restored` says whether
/// the lines found so far make A and B agree, and it returns whether they do afterwards.
using Intervention = bool(const LineSearch& search, Suspects& suspects, bool restored);

Intervention find_lines_by_switches;
Intervention find_lines_by_pins;
Intervention find_lines_by_value_exchange;

/// They are tried in this order, the cheapest first. Each has a file of its own in this folder.
inline constexpr std::array interventions = {find_lines_by_switches, find_lines_by_pins,
                                             find_lines_by_value_exchange};

}  // namespace fpmatrix::explain
