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
  std::string role;  ///< What it makes the command do, such as "compile". It is usually empty.
  bool is_path = false;
  bool is_for_preprocessor = false;
  std::string means;  ///< The name that libclang knows the option by, usually the same as `name`.
};

/// Each pattern matches a whole flag.
struct FlagPatterns {
  std::regex chooses_output;  ///< Flags that say what the compiler writes, or where.
  /// Flags that only a project's own build needs, or that hide source lines.
  std::regex bookkeeping;
  std::regex inert;             ///< Flags that never change the code.
  std::regex compile_only;      ///< Flags that have no effect on a link step.
  std::regex numeric;           ///< Flags that may change floating-point results.
  std::regex instruction_sets;  ///< Flags that select an instruction set.
  std::regex broad;             ///< Flags that can imply other settings.
};

/// Flags that fpmatrix adds for its own purposes.
struct AddedFlags {
  Strings observing;          ///< Flags for line tables and warnings. They do not change the code.
  Strings kernels;            ///< Flags for compiling a kernel's variant.
  Strings to_ptx;             ///< Flags that compile a CUDA source to PTX, if the family can.
  Strings runner;             ///< Flags that keep the code which calls kernels strict.
  Strings pinned_operations;  ///< Flags for compiling the functions that pinned lines call.
  Strings x87_in_64_bit;     ///< Flags that select x87 arithmetic in 64-bit code, if there are any.
  Strings without_opposite;  ///< Flags that a strict build must drop, as no flag cancels them.
};

struct PrecompiledHeaderRules {
  std::string extension;
  int fewest_uses = 0;  ///< With fewer uses than this, precompiling costs more than it saves.
  Strings make_flags;
  /// The option that names the precompiled file. If it is empty, the compiler looks for that file
  /// beside the header.
  std::string option;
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
  std::regex banner;    ///< Matches the line of `--version`, and the version within that line.
  std::map<Language, std::string> programs;
  std::string install;        ///< The advice on how to install it.
  std::string installed_in;   ///< A pattern for the prefixes of installations that are off PATH.
  std::string host;           ///< For a CUDA compiler, the family that compiles its host code.
  std::string default_level;  ///< If not empty, the -O level that it takes unless it is given -g.
  std::string math_library;   ///< If not empty, the library that it links in place of the system's.
  Strings variables;          ///< The environment variables that affect its output.
  AddedFlags flags;
  bool warns_of_aliasing = false;
  bool starts_slowly = false;
  Strings patches;  ///< The kinds of source patch that it understands.
  std::optional<PrecompiledHeaderRules> precompiled_headers;
  std::map<std::string, OptionRule> options;  ///< Each spelling of an option is a key.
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
/// Returns the rules that all families share. They are used for an unknown compiler.
const Family& common_family();
/// Returns the named family, or common_family() if there is none, as for the library "blas".
const Family& family_named(const std::string& name);
/// Returns the most preferred family that compiles the language.
const Family& default_family(Language language);
/// Returns the default family's program for the language, such as "g++". If that is not installed,
/// it returns what $CC, $CXX or $FC names, or a name with a target before it.
const std::string& default_program(Language language);

/// The parts of a compiler's file name, such as x86_64-linux-gnu-g++-12.
struct ProgramName {
  const Family* family = nullptr;
  Language language = Language::c;
  std::string prefix;
  std::string suffix;
};
/// Splits a compiler's file name. Returns nothing if it contains no family's program name.
std::optional<ProgramName> read_program_name(const std::string& name);

}  // namespace fpmatrix::toolchain
