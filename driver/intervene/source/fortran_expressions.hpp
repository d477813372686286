#pragma once

#include <optional>
#include <span>

#include "driver/intervene/source/fortran_statements.hpp"

namespace fpmatrix::fortran {

using TokenSpan = std::span<const Token>;

struct PinStyle {
  bool with_comparisons = false;
  /// If set, the statement computes as it was written while this switch is on.
  std::optional<std::size_t> switch_id;
};

std::string spelled(TokenSpan tokens);
bool is_assignment(TokenSpan statement);

/// The statement with a call to the module fpm_pins in place of each operation: `a + b * c`
/// becomes `fpm_add(a,fpm_mul(b,c))`. A statement that computes nothing is only spelled.
std::string pinned_statement(TokenSpan statement, const PinStyle& style);

/// The source of the module fpm_pins. The build that pinned statements imitate compiles it.
std::string pins_module(bool with_comparisons);

}  // namespace fpmatrix::fortran
