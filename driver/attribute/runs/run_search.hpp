#pragma once

#include "driver/attribute/program/partial_answer.hpp"

namespace fpmatrix::explain {

/// Explains why two recipes differ that are run alike.
using BuildSearch = std::function<Explanation(const Recipe& a, const Recipe& b)>;

/// Explains A against B where the two are run in different ways, or are two commands. It first
/// gives B the variables and the launcher of A, and explains what is left. It then bisects those.
Explanation search_runs(ProgramExperiments& experiments, CodeView& code, PartialAnswer& proved,
                        const BuildSearch& search_builds);

}  // namespace fpmatrix::explain
