#pragma once

#include <string>
#include <vector>

#include "driver/code/listing.hpp"
#include "driver/code/terms.hpp"
#include "driver/support/text.hpp"

namespace fpmatrix::code {

/// A pointer, or with 4 bytes an int.
struct Parameter {
  std::string name;
  int bytes = 8;
};

/// An operation, a `constant`, an array `element`, or a `merged` variable: one that a loop
/// carries, or in a store what a loop left.
struct Node {
  Kind kind = Kind::constant;
  Format format = Format::none;
  std::vector<int> operands;  ///< Earlier nodes.
  std::string name;           ///< Of a leaf, as written; or of a call.
  long double value = 0;      ///< Of a constant.
  int source = -1;            ///< The parameter that holds an element, or the number of a variable.
  int offset = 0;             ///< In elements, from the first that the formula uses of that array.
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
Formulas derive_formulas(const Instructions& code, const std::vector<Parameter>& parameters = {});

/// Assignments to `targets`, one for each result, after any for repeated parts. A rounding
/// names its format unless that is `plain`.
Strings write_formula(const Formula& formula, const Strings& targets, Format plain);

}  // namespace fpmatrix::code
