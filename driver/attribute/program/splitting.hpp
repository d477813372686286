#pragma once

#include "driver/attribute/program/suspect.hpp"

// Makes sure that each suspect has one mechanism, and that no two are the same.
namespace fpmatrix::explain {

/// Splits off the lines that show only another of a suspect's mechanisms, as a new suspect.
void split_by_evidence(ProgramExperiments& experiments, CodeView& code, Suspects& suspects);

/// Merges each suspect into an earlier one with the same mechanism and some of the same outputs.
void merge_alike(Suspects& suspects);

}  // namespace fpmatrix::explain
