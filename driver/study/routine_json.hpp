#pragma once

#include "driver/run/jobs.hpp"
#include "driver/study/case_study.hpp"
#include "driver/verdict/verdict.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// The fields of a verdict that results keep: not the profile, which only a plot needs.
Json brief_json(const verdict::Verdict& verdict);

/// Adds to a case's JSON its routine, and to each of its results the verdict and the order.
void add_routine(Json& json, const CaseStudy& study, const run::JobRunner& runner);

}  // namespace fpmatrix::study
