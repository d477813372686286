#pragma once

#include "driver/attribute/experiment.hpp"

namespace fpmatrix::attribute {

// The choices that set a variant apart from a case's baseline.

bool has_baseline_compiler(const CaseObservations& subject, const Configuration& variant);
/// Returns whether the variant's value on this axis is a choice that can be named as a cause.
bool is_counted(const CaseObservations& subject, const Configuration& variant,
                const plan::Axis& axis);
/// Returns the number of choices. A compiler other than the baseline's counts as one.
int count_choices(const CaseObservations& subject, const Configuration& variant);
/// Returns the choices as results name them, such as "contract=fast".
Strings choices_of(const CaseObservations& subject, const Configuration& variant);
/// Returns whether `part` makes only choices that `whole` makes.
bool is_part_of(const CaseObservations& subject, const Configuration& part,
                const Configuration& whole);
/// Sorts by the number of choices, and then by how far along their axes the choices are.
std::vector<Configuration> simplest_first(const CaseObservations& subject,
                                          std::vector<Configuration> variants);

}  // namespace fpmatrix::attribute
