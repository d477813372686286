#pragma once

// Generates the three parts of a pin: the call in the user's file, the wrapper that it calls, and
// the runtime function that does the arithmetic.

#include <string>
#include <string_view>

#include "driver/intervene/source/pin/catalogue.hpp"

namespace fpmatrix::pin {

/// Generated code has this prefix and the pin's id as its file name, so that a compile error
/// identifies the pin.
inline const std::string generated_name = "fpmatrix-pin-";

/// Returns `text` with each pin replaced by a call. `pins` must be in the catalogue's order. Line
/// numbers do not change.
std::string with_calls(std::string_view text, const Pins& pins);
/// Returns the declarations that a unit needs before its own text to compile those calls.
std::string wrappers(const Pins& pins, Language language);

/// The floating-point modes that a build sets before main.
struct StartupModes {
  bool known = true;  ///< False if the program sets them itself.
  bool flushes = false;
  int x87_bits = 80;
  bool operator==(const StartupModes&) const = default;
};
/// Returns the source of the runtime functions. A pin whose line is in `switches` calls its twin
/// while that switch is on. A twin is the same expression compiled as B, in a separate runtime that
/// is generated with `as_twins`.
std::string runtime_source(const Pins& pins, Language language, const StartupModes& modes,
                           const LineSwitches& switches, bool as_twins);

}  // namespace fpmatrix::pin
