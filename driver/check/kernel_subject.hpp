#pragma once

#include <memory>

#include "driver/check/input_scanner.hpp"
#include "driver/check/subject.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::check {

/// Returns a subject for the request's kernels. Its builds are named by variant ids.
/// `request.variants` must list the builds that will be used, so that optional back ends are found.
std::unique_ptr<CheckedSubject> kernel_subject(study::StudyRequest request, const fs::path& scratch,
                                               InputScanner& scanner);

}  // namespace fpmatrix::check
