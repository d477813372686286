#pragma once

#include <map>
#include <set>

#include "driver/intervene/assembly/statements.hpp"

namespace fpmatrix::assembly {

using Names = std::set<std::string_view>;

struct Variable {
  std::string_view size;  ///< In bytes, as it is written.
  std::int64_t alignment = 1;
  Names users;  ///< The functions that name it.
};

/// The named symbols that one file defines.
struct Symbols {
  explicit Symbols(const AssemblyFile& file);

  Names functions;
  /// Not private constants, whose content may differ between compilations.
  std::map<std::string_view, Variable> variables;
  Names exported;
  Names aliases;
  Names address_significant;  ///< clang lists these. It may change a private function that is not.
  bool is_llvm_dialect = false;
};

/// For each symbol that both compilations of a source define, its name in `off` by that in `on`.
/// Throws Error if the two cannot share their variables.
std::map<std::string_view, std::string_view> shared_symbols(const Symbols& off, const Symbols& on);

/// A clone may take other parameters in each compilation, and a cold part is no function at all.
bool is_whole_function(std::string_view symbol);

std::string_view first_operand(const Statement& statement);
/// The name of the section that the statement starts, or nothing.
std::string_view section_started_by(const Statement& statement);
/// The words in the operands that could be symbols. They point into the statement's text.
code::Words symbols_named_by(const Statement& statement);

}  // namespace fpmatrix::assembly
