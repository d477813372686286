#pragma once

#include "driver/study/case_study.hpp"
#include "driver/study/lab.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// An entry of `cases`: each distinct result, measured against the exact one and the baseline's.
Json case_json(const CaseStudy& study, const Lab& lab, const run::JobRunner& runner);

/// The flag of the variant's that does not work, or null.
using RefusalOf = std::function<const backend::FlagVerdict*(const plan::Configuration&)>;
/// A case's `effects`: what each choice did, over the pairs of variants that differ in it alone.
/// By toolchain and choice: [what it did, pairs whose bits differ, pairs].
Json effects_json(const attribute::Subject& subject, const std::vector<plan::Configuration>& plan,
                  const RefusalOf& refusal_of);

Json ids_of(const std::vector<plan::Configuration>& configurations);
/// The names of the entry's pointer parameters: the inputs, then "out".
Strings parameter_names(const kernel::Case& instance);

}  // namespace fpmatrix::study
