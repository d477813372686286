#pragma once

#include "driver/experiment/kernel/kernel_experiments.hpp"
#include "driver/study/kernel/kernel_case.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// An entry of `cases`: each distinct result, measured against the exact one and the baseline's.
Json case_json(const KernelCase& study, const experiment::KernelExperiments& experiments,
               const kernel::JobRunner& runner, const backend::FlagProber& prober);

/// The names of the entry's pointer parameters: the inputs, then "out".
Strings parameter_names(const kernel::Case& instance);

}  // namespace fpmatrix::study
