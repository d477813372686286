#pragma once

#include "driver/explain/explanation.hpp"
#include "driver/plan/configuration.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

using Variants = std::vector<plan::Configuration>;

/// Sorts variants with one result into those that may have one cause, the simplest of each first.
/// Equal outputs are not an equal cause, so each such set is explained by itself.
std::vector<Variants> by_likely_cause(Variants variants, const plan::Configuration& baseline);

/// The keys of a finding that come from the explanation of `variant`, and its `diffs`.
Json explained_part(const explain::Explanation& explanation, const plan::Configuration& variant,
                    const plan::Configuration& baseline, const fs::path& folder);
/// The same, where no explanation could be sought.
Json pending_part();

/// Adds the variants to the document's finding of their result and mechanisms, or starts one.
/// `finding` has the keys that name the case, the result and the baseline, and `reproduce`.
void add_program_finding(Json& document, Json finding, const Variants& variants, Json part);

}  // namespace fpmatrix::study
