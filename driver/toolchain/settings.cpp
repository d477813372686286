#include "driver/toolchain/settings.hpp"

#include <regex>

#include "driver/toolchain/probe.hpp"

namespace fpmatrix::toolchain {
namespace {

/// One flag as typed, and in its usual spelling. `-Xcompiler a,b` gives two spellings.
struct TypedFlag {
  Strings words;
  Strings spellings;
};

std::vector<TypedFlag> typed_flags(const Strings& words, const FlagRules& rules) {
  std::vector<TypedFlag> flags;
  for (const Argument& argument : parse_arguments(words, *rules.family)) {
    TypedFlag& flag = flags.emplace_back(TypedFlag{argument.typed});
    if (const std::optional<Strings> parts = flags_for_host(argument)) {
      for (const std::string& part : *parts)
        flag.spellings.push_back(shell_join({host_prefix + part}));
      continue;
    }
    const Strings alias = rewritten(rules.aliases, argument.usual.front());
    flag.spellings = {shell_join(alias.empty() ? argument.usual : Strings{alias.front()})};
  }
  return flags;
}

void apply_flag(const std::string& flag, const FlagRules& rules, Settings& settings) {
  const Strings parts = rewritten(rules.expansions, flag);
  for (const std::string& part : parts.empty() ? Strings{flag} : parts) {
    if (part == flag) {
      settings[setting_of(flag, rules)] = flag;
    } else {
      apply_flag(part, rules, settings);
    }
  }
}

/// Replaces what the tables say by what the compiler's driver passes to its front end.
void take_reported(const Strings& flags, const FlagRules& rules, Settings& settings) {
  Strings words;
  for (const std::string& flag : flags) {
    if (!has_text("DUILWli", flag.substr(1, 1)) && flag.starts_with('-'))
      append(words, shell_split(flag));
  }
  append(words, {"-###", "-c", probe_source(rules.compiler)});
  const Finished& answer = ask(rules.compiler, words);
  if (!answer.ok() || has_text(answer.err, "error:")) return;
  const Strings passed = shell_split(split_lines(answer.err).back());
  for (const Reported& setting : rules.reported) {
    std::string flag = setting.off;
    for (const std::string& word : passed) {
      if (std::smatch match; std::regex_match(word, match, setting.word))
        flag = match.format(setting.on);
    }
    if (!flag.empty()) settings[setting_of(flag, rules)] = flag;
  }
}

}  // namespace

Strings normal_flags(const Strings& words, const FlagRules& rules) {
  Strings flags;
  for (const TypedFlag& flag : typed_flags(words, rules)) append(flags, flag.spellings);
  return flags;
}

Strings without_flags(const Strings& words, const Strings& dropped, const FlagRules& rules) {
  if (dropped.empty()) return words;
  Strings kept;
  for (TypedFlag& flag : typed_flags(words, rules)) {
    if (std::erase_if(flag.spellings, [&](auto& text) { return contains(dropped, text); }) == 0) {
      append(kept, flag.words);
    } else {
      append(kept, shell_split(join(flag.spellings, " ")));
    }
  }
  return kept;
}

std::string setting_of(const std::string& flag, const FlagRules& rules) {
  for (const Strings& group : rules.family->same_setting) {
    if (contains(group, flag)) return group.front();
  }
  const std::string word = shell_split(flag).at(0);
  if (word.starts_with("-O")) return level_setting;
  if (word.starts_with("--param=")) return word.substr(0, word.rfind('='));
  const std::string name = word.substr(0, word.find('='));
  if (name.starts_with("-D") || name.starts_with("-U")) return "-D" + name.substr(2);
  if (name.starts_with("-fno-") || name.starts_with("-mno-")) {
    return name.substr(0, 2) + name.substr(5);
  }
  const bool takes_one_value = name.starts_with("-f") || name.starts_with("-m") ||
                               name.starts_with("-prec-") || name == "-std" || name == "-arch";
  const bool accumulates = name == "-fsanitize" || name == "-mllvm";
  return takes_one_value && !accumulates ? name : flag;
}

std::optional<std::string> opposite_of(const std::string& flag) {
  const Strings words = shell_split(flag);
  const std::string& word = words.at(0);
  if (word.starts_with("-D")) return "-U" + word.substr(2, word.find('=') - 2);
  if (words.size() > 1 || has_text(word, "=") || word.starts_with("-fno-builtin-")) {
    return std::nullopt;
  }
  if (word.starts_with("-fno-") || word.starts_with("-mno-")) {
    return word.substr(0, 2) + word.substr(5);
  }
  if (word.starts_with("-f") || word.starts_with("-m")) {
    return word.substr(0, 2) + "no-" + word.substr(2);
  }
  return std::nullopt;
}

Settings resolve(const Strings& words, const FlagRules& rules) {
  Strings flags = normal_flags(words, rules);
  std::erase_if(flags, [&](const std::string& flag) {
    return std::regex_match(flag, rules.family->patterns.inert);
  });
  Settings typed;
  for (const std::string& flag : flags) apply_flag(flag, rules, typed);
  Settings settings;
  for (const std::string& flag : rules.defaults) settings[setting_of(flag, rules)] = flag;
  // A typed flag overrides a preset, wherever it is on the line. The presets of the last -O
  // override other presets.
  for (const bool of_level : {false, true}) {
    for (const auto& [setting, flag] : typed) {
      if ((setting == level_setting) != of_level) continue;
      for (const std::string& preset : rewritten(rules.presets, flag)) {
        apply_flag(preset, rules, settings);
      }
    }
  }
  for (const auto& [setting, flag] : typed) settings[setting] = flag;
  if (typed[level_setting] == "-Ofast") settings[level_setting] = "-O3";
  if (rules.asks && !rules.reported.empty()) take_reported(flags, rules, settings);
  return settings;
}

bool flushes_in_main(const Strings& words, const FlagRules& rules) {
  const std::string& flag = rules.flush_in_main;
  return !flag.empty() && resolve(words, rules)[setting_of(flag, rules)] == flag;
}

Settings parse_passes(std::string_view listing, const FlagRules& rules) {
  Settings passes;
  for (const std::string_view padded : split_lines(listing)) {
    const std::string_view line = trim(padded);
    const std::size_t name_end = line.find_first_of(" \t");
    if (name_end == std::string_view::npos || line.starts_with("-falign")) continue;
    const std::string name(line.substr(0, name_end));
    const std::string value(trim(line.substr(name_end)));
    if (!name.starts_with("-f") && !name.starts_with("--param=")) continue;
    std::optional<std::string> flag;
    if (has_text(name, "=")) {
      const bool plain = value.find_first_of(" [") == std::string::npos;
      if (plain) flag = name.substr(0, name.rfind('=') + 1) + value;
    } else if (value == "[enabled]" || value == "[disabled]") {
      flag = value == "[enabled]" ? name : opposite_of(name);
    }
    if (flag && !std::regex_match(*flag, rules.not_passes))
      passes[setting_of(*flag, rules)] = *flag;
  }
  return passes;
}

}  // namespace fpmatrix::toolchain
