#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace fpmatrix::explain {

/// A source location that a compiler, a sanitizer or Valgrind reports.
struct Diagnostic {
  fs::path file;  ///< As the tool names it.
  int line = 0;
  std::string message;
  std::string variable;  ///< Set for an uninitialised read, or a Fortran array.
  bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

/// Returns the message for an uninitialised read.
std::string read_too_early(const std::string& variable);

/// Returns the declarations of the variables that gcc or clang warns may be read uninitialised.
Diagnostics uninitialised_variables(std::string_view log);
/// Returns gcc's warnings about type punning.
Diagnostics punned_pointers(std::string_view log);
/// Returns UBSan's and Fortran's reports, and each frame of ASan's first stack trace, innermost
/// first.
Diagnostics sanitizer_reports(std::string_view log);
/// Returns the frames of each access in ThreadSanitizer's reports of races, innermost first.
std::vector<Diagnostics> race_reports(std::string_view log);
/// Returns the places in compute-sanitizer's reports of races and of bad accesses to memory.
Diagnostics device_sanitizer_reports(std::string_view log);
/// Returns the frames of the backtrace that a Fortran program prints at a signal.
Diagnostics fortran_backtrace(std::string_view log);
/// Returns the frames of the allocations that Valgrind traces uninitialised values to.
Diagnostics uninitialised_allocations(std::string_view log);

/// Returns the local variables that a C or C++ source declares without a value.
Diagnostics bare_declarations(const fs::path& file, std::string_view source);
/// Returns the line with the variable initialised to zero, or unchanged if the line does not
/// declare it.
std::string with_initialiser(const std::string& line, const std::string& variable);

}  // namespace fpmatrix::explain
