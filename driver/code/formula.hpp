#pragma once

#include <string>
#include <vector>

#include "driver/code/listing.hpp"
#include "driver/code/terms.hpp"
#include "support/text.hpp"

namespace fpmatrix::code {

/// A pointer, or with 4 bytes an int.
struct Parameter {
  std::string name;
  int bytes = 8;
};

/// The parameters of a study's entry point: two counts, then these arrays.
std::vector<Parameter> entry_parameters(const Strings& arrays);

/// The control words that x86 code runs under.
struct Modes {
  unsigned mxcsr = 0x1f80;
  unsigned x87 = 0x37f;
};

/// An operation, a `constant`, an array `element`, or a `merged` variable: one that a loop
/// carries, or in a store what a loop left.
struct Node {
  TermKind kind = TermKind::constant;
  TermFormat format = TermFormat::none;
  std::vector<int> operands;  ///< Earlier nodes.
  std::string name;           ///< Of a leaf, as written; or of a call.
  long double value = 0;      ///< Of a constant.
  int source = -1;            ///< The parameter that holds an element, or the number of a variable.
  int offset = 0;             ///< In elements, from the first that the formula uses of that array.
  int significand_bits = 0;   ///< Where the x87 control word asks for fewer than the format has.
  bool flushes = false;
  bool may_fuse = false;
};

/// What is stored to an array, or what one trip of a loop does to its variables.
struct Formula {
  Strings lines;  ///< "b = rn(a + rn(rn(a*a)*a))"; "s' = fma(a, x, s)"
  bool recurs = false;
  int copies = 1;  ///< For a loop: how many sets of its variables are kept side by side.
  std::vector<Node> nodes;
  std::vector<int> results;  ///< The stored node, or the next value of each variable.
};

struct Formulas {
  std::vector<Formula> formulas;  ///< Each distinct one: a vector loop and its tail may differ.
  bool complete = true;           ///< False if some arithmetic is in none of them.
};

/// For the first function in `code`. Parameters beyond those given get neutral names.
Formulas derive_formulas(const Instructions& code, const std::vector<Parameter>& parameters = {},
                         Modes modes = {});

/// All the lines, with a remark where a loop has copies or some arithmetic is missing.
Strings formula_lines(const Formulas& formulas);

/// Assignments to `targets`, one for each result, after any for repeated parts. A rounding
/// names its format unless that is `plain`.
Strings write_formula(const Formula& formula, const Strings& targets, TermFormat plain);

}  // namespace fpmatrix::code
