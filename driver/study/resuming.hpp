#pragma once

#include "driver/study/setup.hpp"

namespace fpmatrix::study {

/// The compilers and the plan as they were saved, and the machine that is to run them.
void restore_setup(const StudyRequest& request, StudySetup& setup);

}  // namespace fpmatrix::study
