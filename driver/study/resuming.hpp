#pragma once

#include "driver/study/setting.hpp"

namespace fpmatrix::study {

/// The compilers and the plan as they were saved, and the machine that is to run them.
void restore_setting(const Request& request, Setting& setting);

}  // namespace fpmatrix::study
