#pragma once

#include "driver/numerics/inputs/input_search.hpp"

namespace fpmatrix::inputs {

/// Makes the witness's values as few and as short as it can, while its distance keeps its kind and
/// a quarter of its size. `witness` is valid after each step, so an exception loses no progress.
void shrink(const InputSpace& space, const RunVariants& run, InputSearch& search, Witness& witness);

}  // namespace fpmatrix::inputs
