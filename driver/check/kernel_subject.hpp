#pragma once

#include <memory>

#include "driver/check/subject.hpp"
#include "driver/check/survey.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::check {

/// The request's kernels, whose builds are variants' ids. Its `variants` are those that will be
/// asked for, so that optional back ends are found.
std::unique_ptr<Subject> kernel_subject(study::Request request, const fs::path& scratch,
                                        Survey& survey);

}  // namespace fpmatrix::check
