#pragma once

#include <cstddef>
#include <functional>

namespace fpmatrix {

/// Returns the number of cores that this process may use. A batch system may restrict it.
int available_cores();

/// Calls work(0) ... work(count - 1) on up to `jobs` threads, and rethrows the first exception.
void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

}  // namespace fpmatrix
