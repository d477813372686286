#pragma once

#include "driver/experiment/kernel/kernel_experiments.hpp"
#include "driver/study/kernel/kernel_case.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Returns an entry of `cases`. It compares each distinct result with the exact result and with the
/// baseline's.
Json case_json(const KernelCase& study, const experiment::KernelExperiments& experiments,
               const kernel::JobRunner& runner, const backend::FlagProber& prober);

/// Returns the names of the kernel entry's pointer parameters: the inputs, then "out".
Strings parameter_names(const kernel::Case& instance);

}  // namespace fpmatrix::study
