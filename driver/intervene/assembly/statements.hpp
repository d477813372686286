#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "driver/code/listing.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::assembly {

/// One line of the x86 assembly that gcc or clang writes, in AT&T syntax.
struct Statement {
  std::string_view text;      ///< The whole line.
  std::string_view label;     ///< Without its colon.
  std::string_view mnemonic;  ///< Or the directive, with its dot.
  std::string_view operands;  ///< Without the comment.
  std::string_view function;  ///< The symbol of the function that it is in.
  int file = 0;               ///< `file`, `line` and `column` come from the last .loc directive.
  int line = 0;
  int column = 0;
  bool is_inline_assembly = false;

  [[nodiscard]] bool is_instruction() const { return !mnemonic.empty() && mnemonic[0] != '.'; }
  /// Returns the instruction with its operation, lanes and format filled in.
  [[nodiscard]] code::Instruction classified() const;
};

struct AssemblyFile {
  std::vector<Statement> statements;  ///< They point into the text that was parsed.
  std::map<int, std::string> files;   ///< The names of the sources, by their .file number.

  [[nodiscard]] code::SourceLine source_of(const Statement& statement) const;
  /// Returns the labels that a direct jump or a call can lead to.
  [[nodiscard]] std::set<std::string_view> jump_targets() const;
};

AssemblyFile parse_assembly(std::string_view text);

/// Returns the target of a call or a jump, or an empty string for any other statement.
std::string_view callee_of(const Statement& instruction);

/// Returns the source-level name of a symbol, such as "Domain::resize" or a Fortran procedure name.
std::string function_name(std::string_view symbol, bool is_fortran);

}  // namespace fpmatrix::assembly
