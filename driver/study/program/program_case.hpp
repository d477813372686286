#pragma once

#include "driver/study/study_subject.hpp"
#include "driver/subject/backend/flag_prober.hpp"

namespace fpmatrix::study {

using Records = std::map<std::string, Json>;

/// These convert to and from a list of pairs, as saved studies hold them. If several shards have a
/// key, the first one's record counts.
Records records_in(const Json& list);
Json list_of(const Records& records);

/// Stands in a program's results where a kernel has its precision.
inline const std::string program_precision = "program";

/// Returns the one entry of a program's `cases`. `outcomes` is by variant, and `outputs` by result.
Json program_case_json(const Json& about, const CaseStudy& study, const Records& outcomes,
                       const Records& outputs, const backend::FlagProber& prober);

}  // namespace fpmatrix::study
