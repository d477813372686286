#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "driver/toolchain/command_line.hpp"
#include "driver/toolchain/flag_rules.hpp"

namespace fpmatrix::toolchain {

/// The flag in force for each setting, by the setting's name. A flag of two words is one string,
/// quoted as for a shell.
using Settings = std::map<std::string, std::string>;

inline const std::string level_setting = "-O";

/// Returns one string for each flag, in its usual spelling: "-D", "X" becomes "-DX".
Strings normal_flags(const Strings& words, const FlagRules& rules);

/// Returns the words without the flags whose usual spelling is in `dropped`.
Strings without_flags(const Strings& words, const Strings& dropped, const FlagRules& rules);

/// Returns the name of the setting that a flag sets: -fx, -fno-x and -fx=1 all set "-fx". Of two
/// flags with the same setting, the later overrides the earlier.
std::string setting_of(const std::string& flag, const FlagRules& rules);

/// Returns the flag that cancels this one, or nothing if no rule gives its spelling.
std::optional<std::string> opposite_of(const std::string& flag);

/// Returns the settings of a command line, with umbrella flags expanded and defaults added.
/// If the rules say how, the compiler is asked what the flags mean.
Settings resolve(const Strings& words, const FlagRules& rules);

/// Returns whether a main that is compiled with these flags sets flush-to-zero as it starts.
bool flushes_in_main(const Strings& words, const FlagRules& rules);

/// Reads the output of `gcc -Q --help=optimizers`.
Settings parse_passes(std::string_view listing, const FlagRules& rules);

}  // namespace fpmatrix::toolchain
