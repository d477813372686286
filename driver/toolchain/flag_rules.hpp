#pragma once

#include <map>
#include <regex>
#include <string>
#include <vector>

#include "driver/toolchain/compiler.hpp"

namespace fpmatrix::toolchain {

/// A pattern for a whole flag, and the flags that replace it. In those, $1 is the first group.
struct Rewrite {
  std::regex pattern;
  Strings flags;
};

/// A flag that lets the compiler change results, and its opposite.
struct Switch {
  std::regex on;
  std::regex off;
  Strings mechanisms;    ///< The mechanisms that it can cause, the likeliest first.
  bool enables = false;  ///< Whether other switches can depend on it.
  Strings hold;          ///< Flags that keep it off, if its opposite is not enough.
};

/// A setting that shows in the compiler's predefined macros.
struct Feature {
  std::string macro;
  std::string on;
  std::string off;        ///< Empty if it cannot be turned off.
  std::string only_with;  ///< It can be turned off only if this macro is defined.
  std::string brings;     ///< A flag that turning it on implies.
};

/// The flags that usually trigger a mechanism. The first one is required.
struct Start {
  std::string mechanism;
  Strings flags;
};

/// A setting that shows in the command which the compiler's driver gives its front end.
struct Reported {
  std::regex word;
  std::string on;   ///< The flag that the word stands for. In it, $1 is the first group.
  std::string off;  ///< The flag that its absence stands for.
};

/// The entries of a family's `rules` that apply to one version and one language.
struct FlagRules {
  const Family* family = nullptr;
  Compiler compiler;
  bool asks = false;      ///< Whether flags are checked against the compiler before they are tried.
  Strings known_to_work;  ///< Axes, or `axis=value`, that a study need not probe.
  std::vector<Reported> reported;
  Strings defaults;
  std::vector<Rewrite> aliases;
  std::vector<Rewrite> presets;
  std::vector<Rewrite> expansions;
  std::vector<Feature> features;
  std::string flush_on;
  std::vector<std::pair<std::string, std::string>> flush_off;
  std::string flush_in_main;  ///< If not empty, the setting with which main sets flush-to-zero.
  Strings list_passes;
  std::regex not_passes;  ///< Matches what that list has beside passes, such as options of the ABI.
  Strings likely_passes;
  std::vector<Rewrite> passes;
  std::vector<Switch> switches;  ///< The finest first.
  std::vector<Rewrite> hints;    ///< These map a flag to mechanisms, which `Rewrite::flags` holds.
  std::vector<Start> starts;
  /// Umbrella flags to try if `starts` do not explain a difference.
  std::vector<Start> broad_starts;
  /// Flags with which a compiler for another architecture does what this one does.
  std::vector<Start> imitations;
  /// The flags that undo each mechanism, the narrowest first.
  std::map<std::string, Strings> undo;
  Strings strict;
  Strings scalar;  ///< Flags that turn the vectorisers off.
  Strings stores;  ///< Flags that make x87 code store every variable.
  /// The flags that define each kind of undefined behaviour.
  std::map<std::string, Strings> defined;
  Strings sanitizers;
  Strings switchable;          ///< Flags that give assembly in which switches can be inserted.
  Strings exact_lines;         ///< Flags that keep each instruction under its own source line.
  Strings wide_reals;          ///< Flags that widen every real number to the x87 format.
  Strings separate_functions;  ///< Flags that keep each function independent of its callers.
};

/// Returns the rules for a compiler and language. They are cached.
const FlagRules& flag_rules(const Compiler& compiler, Language language);

/// Returns the replacement flags of every rewrite that matches the flag.
Strings rewritten(const std::vector<Rewrite>& rewrites, const std::string& flag);

}  // namespace fpmatrix::toolchain
