#pragma once

#include "driver/backend/flag_prober.hpp"
#include "driver/study/case_study.hpp"
#include "driver/study/packed_program.hpp"
#include "driver/study/program_findings.hpp"

namespace fpmatrix::study {

using Records = std::map<std::string, Json>;

inline const std::string program_precision = "program";

/// `outcomes` is by variant. The baseline's group is first.
std::vector<Group> grouped_by_result(const Variants& plan, const Records& outcomes);

/// The one entry of a program's `cases`. `outputs` is by result.
Json program_case_json(const Json& about, const Variants& plan, const Records& outcomes,
                       const Records& outputs, const backend::FlagProber& prober);

}  // namespace fpmatrix::study
