#pragma once

#include "driver/toolchain/family.hpp"
#include "support/files.hpp"

// This is the only parser for compilers' command lines.
namespace fpmatrix::toolchain {

/// An option with its value, a flag that the family's table does not list, or an input file.
struct Argument {
  Strings typed;  ///< The words as typed: one, or two if the value is a separate word.
  Strings usual;  ///< The same in the usual spelling: "-D", "X" becomes "-DX".
  const OptionRule* rule = nullptr;
  std::string value;  ///< Empty unless the rule takes one.

  [[nodiscard]] bool is(std::string_view option) const {
    return rule != nullptr && rule->name == option;
  }
  [[nodiscard]] bool has_role(std::string_view role) const {
    return rule != nullptr && rule->role == role;
  }
  [[nodiscard]] bool is_input() const { return !typed.front().starts_with('-'); }
};

/// Parses the words that follow the compiler's name.
std::vector<Argument> parse_arguments(const Strings& words, const Family& family);
/// Does the same, but first opens options such as -Xclang that pass a word on to the front end.
std::vector<Argument> front_end_arguments(const Strings& words, const Family& family);

/// Returns the words with each response file replaced by its content, which may name further ones.
/// Throws Error if they name each other in a circle, or if one of nvcc's is missing.
Strings with_response_files(const Strings& words, const fs::path& folder, int depth = 0);

/// A CUDA compiler passes the text after this prefix to the host compiler.
inline const std::string host_prefix = "-Xcompiler=";
/// Returns the flags that an -Xcompiler argument passes on, or nothing for any other argument.
std::optional<Strings> flags_for_host(const Argument& argument);

}  // namespace fpmatrix::toolchain
