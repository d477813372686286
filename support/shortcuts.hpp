#pragma once

#include <atomic>

namespace fpmatrix {

/// Cleared by --no-shortcuts, for the whole process: then nothing is shared, remembered or guessed.
/// docs/speed.md lists what asks.
inline std::atomic<bool> takes_shortcuts{true};

}  // namespace fpmatrix
