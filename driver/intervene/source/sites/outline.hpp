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
  pin::Expression expression;             ///< Its scope is not set.
  std::vector<const SyntaxNode*> leaves;  ///< They may hold further expressions.
};

struct OutlineOptions {
  Files& files;
  /// The function's variables that are only ever read. If null, no variable counts as a constant.
  const std::set<const void*>* unchanging = nullptr;
  /// Outline one operation and no conversion, so that the operands' types determine everything.
  bool single = false;
  /// How the value is used, for conversions that the syntax tree does not show.
  enum { as_it_is, tested, widened } use = as_it_is;
};

/// Returns whether the node itself is floating-point arithmetic, even if a macro hides the
/// operator.
bool is_operation(const SyntaxNode& node);
/// Outlines the operations at `root`. Returns nothing if there are none, or if their text cannot be
/// safely replaced.
std::optional<Outline> outline(const SyntaxNode& root, const OutlineOptions& options);
std::optional<Outline> outline(const SyntaxNode& call, const LibraryCall& library);

/// Gives a call on std::complex the shape of the same operation on plain numbers, so that one pin
/// works in a template that is instantiated with both. Returns false for any other library call.
bool make_single_operation(pin::Expression& call);

}  // namespace fpmatrix::sites
