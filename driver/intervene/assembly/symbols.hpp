#pragma once

#include <map>
#include <set>

#include "driver/intervene/assembly/statements.hpp"

namespace fpmatrix::assembly {

using Names = std::set<std::string_view>;

struct Variable {
  std::string_view size;  ///< In bytes, as it is written.
  std::int64_t alignment = 1;
  Names users;  ///< The functions that refer to it.
};

/// The named symbols that one file defines.
struct Symbols {
  explicit Symbols(const AssemblyFile& file);

  Names functions;
  /// Excludes private constants, whose content may differ between compilations.
  std::map<std::string_view, Variable> variables;
  Names exported;
  Names aliases;
  /// The symbols that clang lists with .addrsig_sym. clang may change the calling convention of a
  /// private function that is not listed.
  Names address_significant;
  bool is_llvm_dialect = false;
};

/// Maps the name in `on` to the name in `off`, for each symbol that both compilations of a source
/// define. Throws Error if the two cannot share their variables.
std::map<std::string_view, std::string_view> shared_symbols(const Symbols& off, const Symbols& on);

/// Returns false for a clone, whose parameters may differ between compilations, and for the cold
/// part of a function.
bool is_whole_function(std::string_view symbol);

std::string_view first_operand(const Statement& statement);
/// Returns the name of the section that the statement starts, or an empty string.
std::string_view section_started_by(const Statement& statement);
/// Returns the words in the operands that could be symbols. They point into the statement's text.
code::Words symbols_named_by(const Statement& statement);

}  // namespace fpmatrix::assembly
