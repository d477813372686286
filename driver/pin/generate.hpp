#pragma once

// The three texts of a pin: the call in the user's file, the wrapper that the call names, and the
// function in the runtime that computes.

#include <string>
#include <string_view>

#include "driver/pin/catalogue.hpp"

namespace fpmatrix::pin {

/// Generated code takes this as its file name, with the pin's id, so that errors tell whose it is.
inline const std::string generated_name = "fpmatrix-pin-";

/// `text` with each pin, in the catalogue's order, replaced by a call. No line moves.
std::string with_calls(std::string_view text, const Pins& pins);
/// What a unit needs ahead of its own text to compile those calls.
std::string wrappers(const Pins& pins, Language language);

/// What build A does to the processor before main.
struct Modes {
  bool known = true;  ///< False if the program sets them itself.
  bool flushes = false;
  int x87_bits = 80;
};
std::string runtime_source(const Pins& pins, Language language, const Modes& modes);

}  // namespace fpmatrix::pin
