#pragma once

#include "driver/study/study_subject.hpp"
#include "driver/subject/kernel/kernel.hpp"

namespace fpmatrix::study {

/// A finished case of a kernel, with the data needed to write its JSON.
struct KernelCase : CaseStudy {
  const kernel::Case* instance = nullptr;
  kernel::Cases sweep;  ///< The same kernel at other sizes, run by each group's first variant.
};

}  // namespace fpmatrix::study
