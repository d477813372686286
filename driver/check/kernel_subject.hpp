#pragma once

#include <memory>

#include "driver/check/input_scanner.hpp"
#include "driver/check/subject.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::check {

/// The request's kernels, whose builds are variants' ids. Its `variants` are those that will be
/// asked for, so that optional back ends are found.
std::unique_ptr<CheckedSubject> kernel_subject(study::StudyRequest request, const fs::path& scratch,
                                               InputScanner& scanner);

}  // namespace fpmatrix::check
