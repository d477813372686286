#pragma once

#include <gtest/gtest.h>

#include "support/architecture.hpp"

namespace fpmatrix {

inline constexpr bool host_is_x86 = native_architecture == Architecture::x86;

}  // namespace fpmatrix

/// Skips the test on any other host. `what` says what the test does that needs x86.
#define SKIP_UNLESS_X86(what) \
  if (!fpmatrix::host_is_x86) GTEST_SKIP() << "This host is not x86, and the test " what "."

/// Whether this is an x86 processor with the feature.
#ifdef __x86_64__
#define HAS_X86_FEATURE(name) (__builtin_cpu_supports(name) != 0)
#else
#define HAS_X86_FEATURE(name) false
#endif
