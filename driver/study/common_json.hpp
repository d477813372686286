#pragma once

#include "driver/study/study_subject.hpp"
#include "driver/subject/backend/flag_prober.hpp"

namespace fpmatrix::study {

Json ids_of(const Variants& variants);

/// Returns a case's `effects`, measured over the pairs of variants that differ in one choice. For
/// each toolchain and choice it holds [status, pairs whose bits differ, all pairs].
Json effects_json(const CaseStudy& study, const backend::FlagProber& prober);

}  // namespace fpmatrix::study
