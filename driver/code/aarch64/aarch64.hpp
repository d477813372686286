#pragma once

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

/// Sets the fields that follow from the instruction's text and mnemonic.
void classify_aarch64(Instruction& instruction);

}  // namespace fpmatrix::code
