#pragma once

#include "driver/explain/explanation.hpp"
#include "driver/plan/configuration.hpp"
#include "driver/support/json.hpp"

namespace fpmatrix::study {

using Variants = std::vector<plan::Configuration>;

/// Sorts variants with one result into those that may have one cause, the simplest of each first.
/// Equal outputs are not an equal cause, so each such set is explained by itself.
std::vector<Variants> by_likely_cause(Variants variants, const plan::Configuration& baseline);

/// Adds the variants to the document's finding of their result and mechanisms, or starts one.
/// `finding` has the keys that name the case, the result and the baseline, and `reproduce`.
void add_program_finding(Json& document, Json finding, const Variants& variants,
                         const explain::Explanation& explanation, const fs::path& folder);

}  // namespace fpmatrix::study
