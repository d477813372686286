#pragma once

#include "driver/numerics/verdict/verdict.hpp"
#include "driver/study/kernel/kernel_case.hpp"
#include "driver/subject/kernel/jobs.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// The fields of a verdict that results keep: not the profile, which only a plot needs.
Json brief_json(const verdict::Verdict& verdict);

/// Adds to a case's JSON its routine, and to each of its results the verdict and the order.
void add_routine(Json& json, const KernelCase& study, const kernel::JobRunner& runner);

}  // namespace fpmatrix::study
