#pragma once

// Turns the floating-point operations at the top of an expression into a function of their
// operands.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/intervene/source/sites/calls.hpp"

namespace fpmatrix::sites {

struct Outline {
  pin::Expression expression;             ///< Without its scope.
  std::vector<const SyntaxNode*> leaves;  ///< They may hold further expressions.
};

struct OutlineOptions {
  Files& files;
  /// The variables of this function that are only ever read. Null: take no variable as known.
  const std::set<const void*>* unchanging = nullptr;
  /// Take one operation, and no conversion, so that the operands' types decide all.
  bool single = false;
  /// The use that is made of the value, where the tree shows no conversion.
  enum { as_it_is, tested, widened } use = as_it_is;
};

/// Whether the node itself is floating-point arithmetic, even if a macro hides which.
bool is_operation(const SyntaxNode& node);
/// Nothing if there is no such operation at `root`, or if its text cannot be safely replaced.
std::optional<Outline> outline(const SyntaxNode& root, const OutlineOptions& options);
std::optional<Outline> outline(const SyntaxNode& call, const LibraryCall& library);

/// Gives a call on std::complex the shape of the same operation on plain numbers, so that one pin
/// serves a template that is instantiated with both. False for any other library call.
bool make_single_operation(pin::Expression& call);

}  // namespace fpmatrix::sites
