#pragma once

#include "driver/study/kernel/variant_pair.hpp"

namespace fpmatrix::study {

/// A program that shows a difference without fpmatrix.
struct Reproducer {
  std::string file;
  std::string text;
  std::array<std::string, 2> commands;  ///< For a shell, to build and run A and B.
  std::array<std::string, 2> printed;   ///< What they printed.
};

/// Returns the shortest text that reads back as this value of the format.
std::string shortest_text(inputs::Value value, const host_ref::Format& format);
/// Returns the name of an input element, such as "x[3]".
std::string element_name(const kernel::Shape& shape, long offset);

/// Writes the program, and runs both commands. Throws Error unless they print the witness's
/// results.
Reproducer verified_reproducer(const VariantPair& pair, const inputs::Witness& witness);

}  // namespace fpmatrix::study
