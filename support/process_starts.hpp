#pragma once

#include <shared_mutex>

namespace fpmatrix {

/// Starting a process takes this mutex shared. Take it exclusively to write an executable, which
/// could not be run while a new process had inherited it open for writing.
inline std::shared_mutex process_starts;

}  // namespace fpmatrix
