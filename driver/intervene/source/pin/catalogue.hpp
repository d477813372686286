#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/intervene/source/pin/program.hpp"

namespace fpmatrix::pin {

/// A stretch of text that can be replaced by a call, whichever unit or instantiation reads it.
struct Pin {
  int id = 0;
  /// As first seen, but with the operations of every instantiation.
  Expression expression;
  std::vector<Signature> c_signatures;
  std::vector<Signature> cxx_signatures;
  std::set<Language> languages;  ///< Of the units that include its file.
  Strings standard_headers;      ///< Enough to declare what its signatures name.

  [[nodiscard]] Line place() const { return {expression.file, expression.line}; }
  [[nodiscard]] bool has(Kind kind) const;
  /// Whether some instantiation of it calls into the C++ library.
  [[nodiscard]] bool is_library() const;
  [[nodiscard]] bool calls_maths() const { return has(Kind::maths_call) || has(Kind::classify); }
  [[nodiscard]] const std::vector<Signature>& signatures(Language language) const {
    return language == Language::c ? c_signatures : cxx_signatures;
  }
};
using Pins = std::vector<const Pin*>;

/// In order of file and position, the outer before the inner. Of any two, either one lies within a
/// leaf of the other or they do not touch.
std::vector<Pin> catalogue(const ScannedProgram& program);

}  // namespace fpmatrix::pin
