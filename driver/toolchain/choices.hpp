#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/toolchain/settings.hpp"

namespace fpmatrix::toolchain {

enum class Phase { both, compile, link };

/// One difference between two builds, expressed as an edit of the first build's command.
struct Choice {
  std::string flag;      ///< The flag to append. A flag of two words is quoted as for a shell.
  bool dropped = false;  ///< If true, the flag is removed instead, as it has no opposite.
  Phase phase = Phase::both;
  std::string setting;

  Strings mechanisms;    ///< The mechanisms that it may cause, the likeliest first.
  int rank = -1;         ///< The rank of its Switch (finer is lower), or -1 if it has none.
  bool loosens = true;   ///< Whether it turns its Switch on.
  bool enables = false;  ///< Whether other switches can depend on it.
  bool broad = false;    ///< Whether it can imply other choices.
  Strings hold;          ///< Flags that prevent its effect in a build with broad choices.
  std::string brings;    ///< A flag that it implies, which has effects of its own.
  /// For an -O level, the lower levels and single passes to try instead, the likeliest first.
  std::vector<Choice> parts;

  [[nodiscard]] bool is_switch() const { return rank >= 0 && !mechanisms.empty(); }
  [[nodiscard]] bool is_level() const { return setting == level_setting; }
  bool operator==(const Choice& other) const {
    return flag == other.flag && dropped == other.dropped && phase == other.phase;
  }
};
using Choices = std::vector<Choice>;

/// A command line, and the settings that its compiler derives from it.
struct ResolvedCommand {
  Strings words;
  Settings settings;
  Settings passes;  ///< The passes that its -O level turns on and off. At -O0, those of -O1.
  std::set<std::string> macros;
  bool flushes = false;  ///< Whether its start-up code sets flush-to-zero.
};

/// Returns the choice that appends the flag, filled in from the rules.
Choice choice_of(const std::string& flag, const FlagRules& rules);

/// Returns the edits that turn one command of a compiler into another, the finest first.
Choices choices_between(const ResolvedCommand& from, const ResolvedCommand& to,
                        const FlagRules& rules);

/// Returns the choice with its flags wrapped in -Xcompiler, for nvcc's host compiler.
Choice for_host(Choice choice);

/// Returns the flags that the choices append, in an order in which each takes effect.
Strings appended_flags(const Choices& choices);
Strings dropped_flags(const Choices& choices);

/// Returns the command's flags for compiling or for linking, with the choices applied.
Strings edited(const Strings& words, const Choices& choices, Phase phase, const FlagRules& rules);

/// Returns the choices set to apply to both compiling and linking, as in a user's single command.
/// Duplicates are removed.
Choices in_both_phases(Choices choices);

/// Returns the switch of the highest rank, which best describes what the choices do. Returns null
/// if none is a switch.
const Choice* key_of(const Choices& choices);

/// Returns the mechanisms that the choices may cause, the likeliest first. If there are switches
/// among them, only those count.
Strings mechanisms_of(Choices choices);

/// Returns the choices in `candidates`, or among their parts, that match the flags of `start`. The
/// result is empty if none matches its first flag.
Choices choices_named(const Start& start, const Choices& candidates, const FlagRules& rules);

Choices operator+(Choices choices, const Choices& more);

}  // namespace fpmatrix::toolchain
