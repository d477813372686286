#pragma once

// The three texts of a pin: the call in the user's file, the wrapper that the call names, and the
// function in the runtime that computes.

#include <string>
#include <string_view>

#include "driver/intervene/source/pin/catalogue.hpp"

namespace fpmatrix::pin {

/// Generated code takes this as its file name, with the pin's id, so that errors tell whose it is.
inline const std::string generated_name = "fpmatrix-pin-";

/// `text` with each pin, in the catalogue's order, replaced by a call. No line moves.
std::string with_calls(std::string_view text, const Pins& pins);
/// What a unit needs ahead of its own text to compile those calls.
std::string wrappers(const Pins& pins, Language language);

/// What build A does to the processor before main.
struct StartupModes {
  bool known = true;  ///< False if the program sets them itself.
  bool flushes = false;
  int x87_bits = 80;
  bool operator==(const StartupModes&) const = default;
};
/// A pin whose line is in `switches` calls its twin while that switch is on. The twins are in a
/// runtime of their own, which is written with `as_twins` and compiled as B.
std::string runtime_source(const Pins& pins, Language language, const StartupModes& modes,
                           const LineSwitches& switches, bool as_twins);

}  // namespace fpmatrix::pin
