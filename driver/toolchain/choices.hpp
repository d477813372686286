#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/toolchain/settings.hpp"

namespace fpmatrix::toolchain {

enum class Phase { both, compile, link };

/// One way in which a build differs from another, as an edit of the first one's command.
struct Choice {
  std::string flag;      ///< To append; two words are quoted as for a shell.
  bool dropped = false;  ///< The flag has no opposite, and is taken off the command instead.
  Phase phase = Phase::both;
  std::string setting;

  Strings mechanisms;         ///< What it points to, the likeliest first.
  int rank = -1;              ///< Of its Switch, the finest lowest; -1 if it is none.
  bool loosens = true;        ///< It turns its Switch on.
  bool enables = false;       ///< Other switches can depend on it.
  bool broad = false;         ///< It can bring other choices with it.
  Strings hold;               ///< Keeps its effect away from a build with broad choices.
  std::string brings;         ///< A flag that comes with it, and has effects of its own.
  std::vector<Choice> parts;  ///< Of an -O level: lower levels and passes, the likeliest first.

  [[nodiscard]] bool is_switch() const { return rank >= 0 && !mechanisms.empty(); }
  [[nodiscard]] bool is_level() const { return setting == level_setting; }
  bool operator==(const Choice& other) const {
    return flag == other.flag && dropped == other.dropped && phase == other.phase;
  }
};
using Choices = std::vector<Choice>;

/// A command line, and what its compiler makes of it.
struct ResolvedCommand {
  Strings words;
  Settings settings;
  Settings passes;  ///< That its -O level turns on and off; at -O0, those of -O1.
  std::set<std::string> macros;
  bool flushes = false;  ///< Its start-up code sets flush-to-zero.
};

/// A flag, with what the rules know of it.
Choice choice_of(const std::string& flag, const FlagRules& rules);

/// The edits that take one configuration of a compiler to another, the finest first.
Choices choices_between(const ResolvedCommand& from, const ResolvedCommand& to,
                        const FlagRules& rules);

/// A choice for the host's compiler, as nvcc takes it.
Choice for_host(Choice choice);

/// The choices' own flags, in an order in which each takes effect.
Strings appended_flags(const Choices& choices);
Strings dropped_flags(const Choices& choices);

/// The command's flags for compiling or for linking, once edited.
Strings edited(const Strings& words, const Choices& choices, Phase phase, const FlagRules& rules);

/// As a user would make them: in one command that compiles and links.
Choices in_both_phases(Choices choices);

/// The switch that tells most about what the choices do, or null.
const Choice* key_of(const Choices& choices);

/// What the choices point to, the likeliest first.
Strings mechanisms_of(Choices choices);

/// Those of the pool, or of its parts, that the start names; none if it lacks the first.
Choices choices_named(const Start& start, const Choices& pool, const FlagRules& rules);

Choices operator+(Choices choices, const Choices& more);

}  // namespace fpmatrix::toolchain
