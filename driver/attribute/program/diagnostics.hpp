#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace fpmatrix::explain {

/// A place that a compiler, a sanitizer or Valgrind complains of.
struct Diagnostic {
  fs::path file;  ///< As the tool names it.
  int line = 0;
  std::string message;
  std::string variable;  ///< Of an uninitialised read.
  bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

/// The declarations of the variables that gcc or clang warns may be read uninitialised.
Diagnostics uninitialised_variables(std::string_view log);
/// gcc's warnings of type punning.
Diagnostics punned_pointers(std::string_view log);
/// UBSan's reports, and each frame of ASan's first stack, innermost first.
Diagnostics sanitizer_reports(std::string_view log);
/// The frames of the allocations that Valgrind traces uninitialised values to.
Diagnostics uninitialised_allocations(std::string_view log);

/// The local variables that a C or C++ source declares without a value.
Diagnostics bare_declarations(const fs::path& file, std::string_view source);
/// The line with the variable set to zero where it is declared, or unchanged if it is not there.
std::string with_initialiser(const std::string& line, const std::string& variable);

}  // namespace fpmatrix::explain
