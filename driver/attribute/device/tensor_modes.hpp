#pragma once

#include "driver/attribute/runs/run_pair.hpp"

namespace fpmatrix::explain {

/// Finds whether the pair differs because NVIDIA_TF32_OVERRIDE lets only one side use TF32.
std::optional<Cause> tensor_mode_between(RunPair& pair, EditedSources& edited_sources);

}  // namespace fpmatrix::explain
