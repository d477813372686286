#pragma once

#include <map>
#include <set>

#include "driver/intervene/source/pin/pin.hpp"

// Finds the preprocessor's conditionals in a source, and which of their branches a build takes.
namespace fpmatrix::pin {

struct Branch {
  int first = 0;  ///< The lines of its directive: #if, #elif, #else or one of their kin.
  int last = 0;
  int end = 0;  ///< The line of the next directive of the same conditional.
  bool is_else = false;
};

struct Conditional {
  std::vector<Branch> branches;
  int parent_first = 0;  ///< The lines of the branch that it is in, or of the whole file.
  int parent_end = 0;

  /// Returns the index of the branch that holds one of these lines, or -1.
  [[nodiscard]] int taken(const std::set<int>& active_lines) const;
  /// Returns whether a build with these lines reads the conditional at all.
  [[nodiscard]] bool is_reached(const std::set<int>& active_lines) const;
};

/// Returns the source's conditionals in order, without its include guard.
std::vector<Conditional> conditionals_in(std::string_view source);

/// Returns, by file name, the lines that left anything in the output of `cc -E -dD`.
std::map<std::string, std::set<int>> active_lines_in(std::string_view preprocessed);

/// Returns the new texts of the directives that make the conditional take one branch in any build.
/// With -1, it takes none.
std::map<int, std::string> forced_directives(const Conditional& conditional, int branch);

}  // namespace fpmatrix::pin
