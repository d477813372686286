#pragma once

#include <string>
#include <vector>

#include "driver/code/listing.hpp"
#include "driver/code/terms.hpp"
#include "support/text.hpp"

namespace fpmatrix::code {

/// A function parameter: a pointer, or an int if it has 4 bytes.
struct Parameter {
  std::string name;
  int bytes = 8;
};

/// Returns the parameters of a study's entry point: two counts, then these arrays.
std::vector<Parameter> entry_parameters(const Strings& arrays);

/// The control words that x86 code runs under.
struct Modes {
  unsigned mxcsr = 0x1f80;
  unsigned x87 = 0x37f;
};

/// A node of a formula: an operation, a `constant`, an array `element`, or a `merged` variable.
/// That variable is loop-carried or, in the formula of a store, the result of a loop.
struct Node {
  TermKind kind = TermKind::constant;
  TermFormat format = TermFormat::none;
  std::vector<int> operands;  ///< Indices of earlier nodes.
  std::string name;           ///< The text of a leaf, or the name of a called function.
  long double value = 0;      ///< The value of a constant.
  int source = -1;            ///< The parameter that holds an element, or the number of a variable.
  int offset = 0;             ///< In elements, from the first one of its array in the formula.
  int significand_bits = 0;   ///< Set if the x87 control word reduces the precision.
  bool flushes = false;
  bool may_fuse = false;
};

/// The value that is stored to an array, or the update of a loop's variables in one iteration.
struct Formula {
  Strings lines;        ///< "b = rn(a + rn(rn(a*a)*a))"; "s' = fma(a, x, s)"
  bool recurs = false;  ///< True for a loop, false for a store.
  int copies = 1;       ///< How many parallel sets of its variables a loop keeps.
  std::vector<Node> nodes;
  std::vector<int> results;  ///< The stored node, or the next value of each variable.
};

struct Formulas {
  std::vector<Formula> formulas;  ///< All distinct formulas. A vector loop and its tail may differ.
  bool complete = true;           ///< False if some arithmetic is in none of them.
};

/// Derives the formulas of the first function in `code`. Parameters beyond those given get generic
/// names.
Formulas derive_formulas(const Instructions& code, const std::vector<Parameter>& parameters = {},
                         Modes modes = {});

/// Returns the lines of all formulas, with a note where a loop has copies or some arithmetic has no
/// formula.
Strings formula_lines(const Formulas& formulas);

/// Returns an assignment to each of `targets`, one for each result, after any assignments of common
/// subexpressions. A rounding names its format unless that is `plain`.
Strings write_formula(const Formula& formula, const Strings& targets, TermFormat plain);

}  // namespace fpmatrix::code
