#pragma once

#include <string_view>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

Listing parse_ptx(std::string_view text);
Listing parse_sass(std::string_view text);

/// These set the fields that follow from the instruction's text and mnemonic.
void classify_ptx(Instruction& instruction);
void classify_sass(Instruction& instruction);

/// Sets `internal` on the PTX of libdevice routines, as far as it can be recognised.
void mark_inlined_routines(Instructions& code);

/// Returns the bits in each lane of a PTX type such as "bf16x2", or 0 if it is not floating-point.
int ptx_format_bits(std::string_view type);

/// Collects the instructions and labels of a PTX or SASS function.
class DeviceFunction {
 public:
  void add_label(std::string_view label) { labels_[std::string(label)] = code_.size(); }
  Instruction& add(View view, std::string_view text);
  /// Resolves branches and calls, returns the instructions, and resets this object. In a routine of
  /// the CUDA Toolkit, every instruction is marked `internal`.
  Instructions finish(std::string_view symbol);

 private:
  Instructions code_;
  std::map<std::string, std::size_t, std::less<>> labels_;
};

}  // namespace fpmatrix::code
