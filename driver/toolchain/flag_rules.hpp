#pragma once

#include <map>
#include <regex>
#include <string>
#include <vector>

#include "driver/toolchain/compiler.hpp"

namespace fpmatrix::toolchain {

/// A pattern for a whole flag, and the flags that it stands for, in which $1 is its first group.
struct Rewrite {
  std::regex pattern;
  Strings flags;
};

/// A flag that lets the compiler change results, and its opposite.
struct Switch {
  std::regex on;
  std::regex off;
  Strings mechanisms;    ///< What it can cause, the likeliest first.
  bool enables = false;  ///< Other switches can depend on it.
  Strings hold;          ///< Keeps it off, where its opposite does not.
};

/// A setting that shows in the compiler's predefined macros.
struct Feature {
  std::string macro;
  std::string on;
  std::string off;        ///< Empty if it cannot be turned off.
  std::string only_with;  ///< Turning it off needs this macro.
  std::string brings;     ///< A flag that turning it on implies.
};

/// The flags that usually start a mechanism. The first is essential.
struct Start {
  std::string mechanism;
  Strings flags;
};

/// The entries of a family's `rules` that apply to one version and one language.
struct FlagRules {
  const Family* family = nullptr;
  Strings defaults;
  std::vector<Rewrite> aliases;
  std::vector<Rewrite> presets;
  std::vector<Rewrite> expansions;
  std::vector<Feature> features;
  std::string flush_on;
  std::vector<std::pair<std::string, std::string>> flush_off;
  Strings list_passes;
  Strings likely_passes;
  std::vector<Rewrite> passes;
  std::vector<Switch> switches;  ///< The finest first.
  std::vector<Rewrite> hints;    ///< Their `flags` are mechanisms.
  std::vector<Start> starts;
  std::vector<Start> broad_starts;      ///< For what an umbrella flag does beyond its parts.
  std::map<std::string, Strings> undo;  ///< By mechanism, the narrowest first.
  Strings strict;
  Strings stores;                          ///< Make x87 code store every variable.
  std::map<std::string, Strings> defined;  ///< By kind of undefined behaviour.
  Strings sanitizers;
  Strings switchable;          ///< Give assembly that can take switches.
  Strings exact_lines;         ///< Keep each instruction under the line of its own operation.
  Strings separate_functions;  ///< Keep each function apart from its callers.
};

/// Loaded once for each family, version and language.
const FlagRules& flag_rules(const Compiler& compiler, Language language);

/// What all the matching rewrites make of the flag.
Strings rewritten(const std::vector<Rewrite>& rewrites, const std::string& flag);

}  // namespace fpmatrix::toolchain
