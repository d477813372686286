#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/intervene/source/pin/program.hpp"

namespace fpmatrix::pin {

/// A span of source text that can be replaced by a call, in every unit and template instantiation
/// that compiles it.
struct Pin {
  int id = 0;
  /// The expression as it was first seen, with the operations of every instantiation added.
  Expression expression;
  std::vector<Signature> c_signatures;
  std::vector<Signature> cxx_signatures;
  std::set<Language> languages;  ///< The languages of the units that include its file.
  Strings standard_headers;      ///< The headers that declare the names in its signatures.

  [[nodiscard]] Line place() const { return {expression.file, expression.line}; }
  [[nodiscard]] bool has(Kind kind) const;
  /// Returns whether some instantiation of it calls into the C++ library.
  [[nodiscard]] bool is_library() const;
  [[nodiscard]] bool calls_maths() const { return has(Kind::maths_call) || has(Kind::classify); }
  [[nodiscard]] const std::vector<Signature>& signatures(Language language) const {
    return language == Language::c ? c_signatures : cxx_signatures;
  }
};
using Pins = std::vector<const Pin*>;

/// Returns the program's pins, sorted by file and position, with outer pins before inner ones. Two
/// pins overlap only if one lies within a leaf of the other.
std::vector<Pin> catalogue(const ScannedProgram& program);

}  // namespace fpmatrix::pin
