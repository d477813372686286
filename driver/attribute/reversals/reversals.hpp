#pragma once

#include "driver/attribute/program/suspect.hpp"

// Some mechanisms have no instruction of their own. Each is proved by an experiment that undoes it
// alone, in both builds. They are tried before any other mechanism is named, because the flag that
// starts one also permits mechanisms that play no part.
namespace fpmatrix::explain {

/// What a reversal may use.
struct ReversalSearch {
  ProgramExperiments& experiments;
  CodeView& code;
  EditedSources& edited_sources;
};

/// A reversal names the suspect's mechanism if its experiment proves it. If the mechanism accounts
/// for only a part of the difference, it returns a suspect for the rest.
using Reversal = std::optional<Suspect>(const ReversalSearch& search, Suspect& suspect);

Reversal reverse_conditional_source;
Reversal reverse_standard_library;
Reversal reverse_errno;
Reversal reverse_rounding_mode;
Reversal reverse_evaluation_order;

/// Tries each reversal that fits the suspect, until one names its mechanism. Evaluation order
/// needs a scan of the sources, so it is tried only between two compilers.
std::optional<Suspect> try_reversals(const ReversalSearch& search, Suspect& suspect);

/// Returns whether one of the objects of either build refers to one of these functions.
bool calls_any(ProgramExperiments& experiments, const Suspect& suspect, const Strings& functions);
/// Returns whether the suspect's builds agree once these functions of the C and Fortran libraries
/// do nothing. kernels/runners/neutral_calls.c has the replacements.
bool agree_without_calls(ProgramExperiments& experiments, const Suspect& suspect,
                         const Strings& functions);
/// Names the mechanism as proved. The search for its lines goes on.
void name_by_reversal(Suspect& suspect, const std::string& mechanism, const std::string& evidence);

}  // namespace fpmatrix::explain
