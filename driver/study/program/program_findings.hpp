#pragma once

#include "driver/attribute/program/explanation.hpp"
#include "driver/study/program/program_case.hpp"

namespace fpmatrix::study {

/// What `explain` found for a program's variants. Both maps are keyed by variant id.
struct Explained {
  Records parts;            ///< The results of explained_part().
  Records representatives;  ///< The id of the explained variant that has the same cause.
};

/// Returns the keys of a finding that come from the explanation of `variant`, and its `diffs`.
Json explained_part(const explain::Explanation& explanation, const plan::Configuration& variant,
                    const plan::Configuration& baseline, const fs::path& folder);

/// Returns the explanations that the shards of a merged study saved.
Explained saved_explanations(const Json& work, const CaseStudy& study);

/// Adds one finding for each result and its mechanisms. `reproduce` gives a variant's command.
void add_program_findings(Json& document, const std::string& program, const CaseStudy& study,
                          const Explained& explained,
                          const std::function<std::string(const plan::Configuration&)>& reproduce);

}  // namespace fpmatrix::study
