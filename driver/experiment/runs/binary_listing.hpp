#pragma once

#include <set>

#include "driver/experiment/program/site_lines.hpp"

// Reads linked binaries, which need not have been built by fpmatrix.
namespace fpmatrix::experiment {

/// Larger binaries are not disassembled whole.
inline constexpr std::uintmax_t largest_binary_listed = 40 << 20;

struct PlacedInstruction {
  std::int64_t address = 0;
  std::size_t length = 0;
  std::string text;      ///< As objdump prints it, with any comment.
  std::string function;  ///< The nearest symbol before it.
};

/// Returns the instructions whose text starts with one of the prefixes. `selection` holds options
/// for objdump that limit it to a part of the binary.
std::vector<PlacedInstruction> instructions_in(const fs::path& binary, const Strings& prefixes,
                                               const Strings& selection = {});
/// Returns the address of the call that returns to this one. If the function that was called ends
/// by jumping to `symbol`, it returns the address of that jump.
std::int64_t call_before(const fs::path& binary, std::int64_t return_address,
                         const std::string& symbol);
/// Returns the frames at each address. Those of a binary without debug information have no lines.
std::vector<InlineFrames> frames_at(const fs::path& binary,
                                    const std::vector<std::int64_t>& addresses,
                                    const fs::path& scratch);
/// These return the functions that a binary offers to others, and those that it needs of them.
std::set<std::string> exported_functions(const fs::path& binary);
std::set<std::string> imported_functions(const fs::path& binary);

}  // namespace fpmatrix::experiment
