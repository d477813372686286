#pragma once

#include "driver/numerics/verdict/verdict.hpp"
#include "driver/study/kernel/kernel_case.hpp"
#include "driver/subject/kernel/jobs.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Returns the fields of a verdict that results.json stores. It omits the profile, which only a
/// plot needs.
Json brief_json(const verdict::Verdict& verdict);

/// Adds the routine's name to a case's JSON, and a verdict and a summation order to each result.
void add_routine(Json& json, const KernelCase& study, const kernel::JobRunner& runner);

}  // namespace fpmatrix::study
