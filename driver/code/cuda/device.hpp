#pragma once

#include <string_view>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

Listing parse_ptx(std::string_view text);
Listing parse_sass(std::string_view text);

/// Fill in all that the text and mnemonic say.
void classify_ptx(Instruction& instruction);
void classify_sass(Instruction& instruction);

/// Sets `internal` on the PTX of libdevice routines, as far as it can be recognised.
void mark_inlined_routines(Instructions& code);

/// The bits of each lane of a PTX type, such as "bf16x2"; 0 unless it is floating-point.
int ptx_format_bits(std::string_view type);

/// Collects the instructions and labels of a PTX or SASS function.
class DeviceFunction {
 public:
  void add_label(std::string_view label) { labels_[std::string(label)] = code_.size(); }
  Instruction& add(View view, std::string_view text);
  /// Resolves branches and calls, and starts afresh. A routine of the toolkit is all `internal`.
  Instructions finish(std::string_view symbol);

 private:
  Instructions code_;
  std::map<std::string, std::size_t, std::less<>> labels_;
};

}  // namespace fpmatrix::code
