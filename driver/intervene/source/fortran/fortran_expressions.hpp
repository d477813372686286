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

/// The names, in lower case, that a source gives to its arrays or functions. They are no
/// intrinsics.
using OwnNames = std::set<std::string>;

std::string spelled(TokenSpan tokens);
/// The number of tokens in the first one's brackets, with the brackets; or 1.
std::size_t group_length(TokenSpan tokens);
bool is_assignment(TokenSpan statement);

/// The statement with a call to the module fpm_pins in place of each operation: `a + b * c`
/// becomes `fpm_add(a,fpm_mul(b,c))`. A statement that computes nothing is only spelled.
std::string pinned_statement(TokenSpan statement, const PinStyle& style,
                             const OwnNames& own_names = {});

}  // namespace fpmatrix::fortran
