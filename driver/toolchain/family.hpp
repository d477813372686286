#pragma once

#include <map>
#include <optional>
#include <regex>
#include <string>
#include <vector>

#include "driver/toolchain/language.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

// A compiler family is a file in variants/compilers/. docs/compilers.md describes its keys.
namespace fpmatrix::toolchain {

/// One row of a family's table of options.
struct OptionRule {
  /// How the option and its value are usually written: -DX, --param=x or -isystem x.
  enum class Value { none, joined, equals, apart };

  std::string name;
  Value value = Value::none;
  std::string role;  ///< What it makes the command do, such as "compile". Usually empty.
  bool is_path = false;
  bool is_for_preprocessor = false;
  std::string means;  ///< The option that every compiler knows it by. Usually its own name.
};

/// Each pattern matches a whole flag.
struct FlagPatterns {
  std::regex chooses_output;    ///< Says what the compiler writes, or where.
  std::regex bookkeeping;       ///< Serves only a project's own build, or hides source lines.
  std::regex inert;             ///< Never changes the code.
  std::regex compile_only;      ///< Means nothing to a link step.
  std::regex numeric;           ///< May change floating-point results.
  std::regex instruction_sets;  ///< Selects instructions.
  std::regex broad;             ///< Can bring other settings with it.
};

/// Flags that fpmatrix adds for its own purposes.
struct AddedFlags {
  Strings observing;          ///< Line tables and warnings, which leave the code as it is.
  Strings kernels;            ///< For the source of a kernel's variant.
  Strings pinned_operations;  ///< For the functions that pinned lines call.
  Strings x87_in_64_bit;      ///< Select x87 arithmetic in 64-bit code, if the compiler can.
  Strings without_opposite;   ///< A strict build must drop these, as no flag cancels them.
};

struct PrecompiledHeaderRules {
  std::string extension;
  int fewest_uses = 0;  ///< With fewer uses, making one costs more than it saves.
  Strings make_flags;
  std::string option;  ///< Names the file. If empty, the compiler finds it beside its header.
  /// Up to this major version, builds share a header if they differ only in `applied_later` flags
  /// or in their level of optimisation, and have no `unless` flag.
  int shared_until = 0;
  std::regex applied_later;
  std::regex unless;
};

struct Family {
  std::string name;
  Strings lineage;      ///< Its name, and those of the files that it extends.
  std::string backend;  ///< Its entry in variants/axes.json.
  std::regex banner;    ///< Finds the line of `--version`, and the version within that line.
  std::map<Language, std::string> programs;
  std::string install;       ///< Tells a user how to get it.
  std::string installed_in;  ///< A pattern for the prefixes of installations that are off PATH.
  std::string host;          ///< For a CUDA compiler, the family that compiles its host code.
  Strings variables;         ///< The environment variables that change what it makes.
  AddedFlags flags;
  bool warns_of_aliasing = false;
  Strings patches;  ///< The kinds of source patch that it understands.
  std::optional<PrecompiledHeaderRules> precompiled_headers;
  std::map<std::string, OptionRule> options;  ///< By each spelling.
  FlagPatterns patterns;
  std::vector<Strings> same_setting;  ///< Within each list, the last flag on a command line wins.
  /// The control words that each of the linker's start-up files sets.
  std::map<std::string, std::map<std::string, unsigned>> startup_files;
  Json rules;  ///< flag_rules() reads these.

  [[nodiscard]] bool compiles(Language language) const { return programs.contains(language); }
  /// Returns the program that studies look for: the C++ compiler, or else the only one.
  [[nodiscard]] const std::string& main_program() const;
};

/// Returns every family, the most preferred first. Throws Error for a faulty file.
const std::vector<Family>& families();
/// Returns what all families have in common. It serves for a compiler that is not known.
const Family& common_family();
/// Returns common_family() if no family has the name, as for a library such as "blas".
const Family& family_named(const std::string& name);
/// Returns the most preferred family that compiles the language.
const Family& default_family(Language language);
/// Returns that family's program for the language, such as "g++".
inline const std::string& default_program(Language language) {
  return default_family(language).programs.at(language);
}

/// What the file name of a compiler, such as x86_64-linux-gnu-g++-12, tells without running it.
struct ProgramName {
  const Family* family = nullptr;
  Language language = Language::c;
  std::string prefix;
  std::string suffix;
};
/// Returns nothing unless the name holds that of some family's program.
std::optional<ProgramName> read_program_name(const std::string& name);

}  // namespace fpmatrix::toolchain
