#pragma once

#include <atomic>

namespace fpmatrix {

/// --no-shortcuts clears this for the whole process. Then nothing is shared, cached or guessed.
/// docs/speed.md lists the shortcuts that check it.
inline std::atomic<bool> takes_shortcuts{true};

}  // namespace fpmatrix
