#pragma once

#include "driver/study/study_subject.hpp"
#include "driver/subject/backend/flag_prober.hpp"

namespace fpmatrix::study {

Json ids_of(const Variants& variants);

/// Returns a case's `effects`: what each choice did, over the pairs of variants that differ in it
/// alone. By toolchain and choice, it holds [what it did, pairs whose bits differ, pairs].
Json effects_json(const CaseStudy& study, const backend::FlagProber& prober);

}  // namespace fpmatrix::study
