#pragma once

#include <optional>
#include <set>
#include <span>

#include "driver/intervene/source/fortran/fortran_module.hpp"
#include "driver/intervene/source/fortran/fortran_statements.hpp"

namespace fpmatrix::fortran {

using TokenSpan = std::span<const Token>;

struct PinStyle {
  bool with_comparisons = false;
  /// If set, the statement computes as it was written while this switch is on.
  std::optional<std::size_t> switch_id;
};

/// The lower-case names of a source's own arrays and functions. They are not treated as intrinsics.
using OwnNames = std::set<std::string>;

/// Returns the tokens as source text.
std::string spelled(TokenSpan tokens);
/// Returns the number of tokens from an opening bracket through its closing bracket, or 1 if the
/// first token opens no bracket.
std::size_t group_length(TokenSpan tokens);
bool is_assignment(TokenSpan statement);

/// Returns the statement with each operation replaced by a call to the module fpm_pins:
/// `a + b * c` becomes `fpm_add(a,fpm_mul(b,c))`. A statement with no arithmetic is unchanged.
std::string pinned_statement(TokenSpan statement, const PinStyle& style,
                             const OwnNames& own_names = {});

}  // namespace fpmatrix::fortran
