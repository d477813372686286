#pragma once

#include "driver/experiment/program/source_lines.hpp"

// Finds the user's line of an instruction that was given a symbol, through the debug information.
namespace fpmatrix::experiment {

struct InlineFrame {
  std::string function;
  code::SourceLine place;
};
/// An instruction's line, followed by the lines that it is inlined into.
using InlineFrames = std::vector<InlineFrame>;

/// Returns the frames at each address. `addresses` has one on each line, in hexadecimal.
std::vector<InlineFrames> frames_of_addresses(const fs::path& binary, const std::string& addresses,
                                              const fs::path& scratch);
/// Returns the frames of each symbol in the build that is `prefix` and a number, by that number.
std::map<std::size_t, InlineFrames> frames_of_symbols(const program::Built& built,
                                                      const std::string& prefix,
                                                      const fs::path& scratch);

}  // namespace fpmatrix::experiment
