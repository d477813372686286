#pragma once

#include "driver/study/study_subject.hpp"
#include "driver/subject/backend/flag_prober.hpp"

namespace fpmatrix::study {

using Records = std::map<std::string, Json>;

/// These convert records from and to the list of pairs that a saved study stores. If several shards
/// have the same key, the first record is used.
Records records_in(const Json& list);
Json list_of(const Records& records);

/// The `precision` of a program's case in results.json.
inline const std::string program_precision = "program";

/// Returns the only entry of a program's `cases`. `outcomes` is keyed by variant, and `outputs` by
/// result.
Json program_case_json(const Json& about, const CaseStudy& study, const Records& outcomes,
                       const Records& outputs, const backend::FlagProber& prober);

}  // namespace fpmatrix::study
