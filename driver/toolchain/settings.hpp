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

/// The flags one to a string, each in its usual spelling: "-D", "X" becomes "-DX".
Strings normal_flags(const Strings& words, const FlagRules& rules);

/// The words less each flag whose usual spelling is among `dropped`.
Strings without_flags(const Strings& words, const Strings& dropped, const FlagRules& rules);

/// What two flags share if the later overrides the earlier: -fx, -fno-x and -fx=1 all set "-fx".
std::string setting_of(const std::string& flag, const FlagRules& rules);

/// The flag that cancels this one, where there is a rule to spell it.
std::optional<std::string> opposite_of(const std::string& flag);

/// Opens umbrella flags, and adds the defaults that stand on no command line.
Settings resolve(const Strings& words, const FlagRules& rules);

/// Reads the output of `gcc -Q --help=optimizers`.
Settings parse_passes(std::string_view listing, const FlagRules& rules);

}  // namespace fpmatrix::toolchain
