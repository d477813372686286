#pragma once

#include "driver/study/setup.hpp"

namespace fpmatrix::study {

/// Restores the compilers and the plan from the saved study. Probes the machine that will run them,
/// except for a merge, which uses the saved machine.
void restore_setup(const StudyRequest& request, StudySetup& setup);

}  // namespace fpmatrix::study
