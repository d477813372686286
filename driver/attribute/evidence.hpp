#pragma once

#include <functional>
#include <optional>
#include <string>

#include "driver/code/listing.hpp"

namespace fpmatrix::attribute {

/// The floating-point modes that a process starts with. The defaults are the ABI's.
struct ControlWords {
  unsigned mxcsr = 0x1f80;
  unsigned x87 = 0x37f;
  bool operator==(const ControlWords&) const = default;
};

/// What one build executes for the code in question: a kernel, a whole program or a single line.
struct Side {
  code::Instructions instructions;
  ControlWords control;
  std::string math_library;  ///< Sides that name different libraries may differ in any call.
  bool sass_known = false;   ///< The instructions include the fusions that ptxas made.
  std::function<std::uint64_t()> signature;  ///< Of the instructions, if someone remembers it.
};

/// What shows `mechanism` at work in `with` and not in `without`, as a sentence; or nothing.
/// `significand_bits` is that of the declared type, or 0 if unknown.
std::optional<std::string> find_evidence(const std::string& mechanism, const Side& with,
                                         const Side& without, int significand_bits);

/// Whether the mechanism has no instruction of its own, and shows only as rewritten arithmetic.
/// Such evidence counts only in an experiment on the flag that permits it.
bool is_circumstantial(const std::string& mechanism);

}  // namespace fpmatrix::attribute
