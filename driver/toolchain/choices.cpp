#include "driver/toolchain/choices.hpp"
#include <regex>

namespace fpmatrix::toolchain {
namespace {

const std::string flush_setting = "flush";

std::string flag_for(const Settings& settings, const std::string& setting) {
  const auto found = settings.find(setting);
  return found == settings.end() ? "" : found->second;
}

Choice dropping(const std::string& flag, const FlagRules& rules) {
  Choice choice = choice_of(flag, rules);
  choice.dropped = true;
  choice.loosens = !choice.loosens;
  return choice;
}

/// Returns the lower -O levels and single passes to try in place of the level of `to`.
Choices parts_of_level(const ResolvedCommand& from, const ResolvedCommand& to,
                       const FlagRules& rules) {
  const std::string start = flag_for(from.settings, level_setting);
  const std::string end = flag_for(to.settings, level_setting);
  Choices passes;
  for (const auto& [setting, flag] : to.passes) {
    const bool typed = from.settings.contains(setting) || to.settings.contains(setting);
    if (!typed && flag_for(from.passes, setting) != flag) passes.push_back(choice_of(flag, rules));
  }
  const auto likelihood = [&](const Choice& pass) {
    return std::find_if(rules.likely_passes.begin(), rules.likely_passes.end(),
                        [&](auto& flag) { return setting_of(flag, rules) == pass.setting; });
  };
  std::stable_sort(passes.begin(), passes.end(),
                   [&](auto& one, auto& other) { return likelihood(one) < likelihood(other); });
  // No pass runs at -O0, whatever its flag says.
  if (start == "-O0" && end != "-O1") passes.insert(passes.begin(), choice_of("-O1", rules));
  if (start < "-O2" && end == "-O3") passes.push_back(choice_of("-O2", rules));
  return passes;
}

void add_setting_choices(const ResolvedCommand& from, const ResolvedCommand& to,
                         const FlagRules& rules, Choices& choices) {
  std::set<std::string> settings;
  for (const ResolvedCommand* side : {&from, &to}) {
    for (const auto& [setting, flag] : side->settings) settings.insert(setting);
  }
  for (const Feature& feature : rules.features) settings.erase(setting_of(feature.on, rules));
  for (const std::string& setting : settings) {
    const std::string had = flag_for(from.settings, setting);
    std::string wanted = flag_for(to.settings, setting);
    if (wanted.empty()) wanted = flag_for(to.passes, setting);
    if (wanted.empty()) wanted = opposite_of(had).value_or("");
    if (wanted == had) continue;
    Choice choice = wanted.empty() ? dropping(had, rules) : choice_of(wanted, rules);
    if (choice.hold.empty() && !choice.dropped) {
      const auto hold = had.empty() ? opposite_of(wanted) : had;
      if (hold) choice.hold = {*hold};
    }
    if (choice.is_level()) choice.parts = parts_of_level(from, to, rules);
    choices.push_back(choice);
  }
}

void add_feature_choices(const ResolvedCommand& from, const ResolvedCommand& to,
                         const FlagRules& rules, Choices& choices) {
  for (const Feature& feature : rules.features) {
    const bool wanted = to.macros.contains(feature.macro);
    if (from.macros.contains(feature.macro) == wanted) continue;
    const bool can_be_off = !feature.off.empty() &&
                            (feature.only_with.empty() || from.macros.contains(feature.only_with));
    if (!wanted && !can_be_off) continue;
    Choice choice = choice_of(wanted ? feature.on : feature.off, rules);
    const std::string hold = wanted ? feature.off : feature.on;
    if (choice.hold.empty() && !hold.empty()) choice.hold = {hold};
    if (wanted) choice.brings = feature.brings;
    // Turning a feature off also turns off the later ones, so the last is the narrowest change.
    if (!contains(choices, choice))
      choices.insert(wanted ? choices.end() : choices.begin(), choice);
  }
}

Choice flush_choice(const ResolvedCommand& from, const FlagRules& rules) {
  Strings off;
  for (const auto& [on, cancels] : rules.flush_off) {
    if (contains(from.words, on)) off.push_back(cancels);
  }
  return {.flag = from.flushes ? join(off, " ") : rules.flush_on,
          .phase = Phase::link,
          .setting = flush_setting,
          .mechanisms = {"flush-to-zero"},
          .rank = 0,
          .loosens = !from.flushes};
}

/// Returns a sort key. Switches come first, by rank, then other flags, -O levels, broad flags, and
/// last -march.
int coarseness(const Choice& choice) {
  constexpr int past_switches = 1000;
  if (choice.rank >= 0) return choice.rank;
  if (choice.is_level()) return past_switches + 1;
  if (choice.setting == "-march") return past_switches + 3;
  return choice.broad ? past_switches + 2 : past_switches;
}

}  // namespace

Choice choice_of(const std::string& flag, const FlagRules& rules) {
  Choice choice{.flag = flag,
                .setting = setting_of(flag, rules),
                .mechanisms = rewritten(rules.hints, flag),
                .broad = std::regex_match(flag, rules.family->patterns.broad)};
  for (std::size_t i = 0; i < rules.switches.size() && choice.rank < 0; ++i) {
    const Switch& known = rules.switches[i];
    const bool on = std::regex_match(flag, known.on);
    if (!on && !std::regex_match(flag, known.off)) continue;
    choice.mechanisms = known.mechanisms;
    choice.rank = static_cast<int>(i) + 1;
    choice.loosens = on;
    choice.enables = known.enables;
    if (on) choice.hold = known.hold;
  }
  return choice;
}

Choices choices_between(const ResolvedCommand& from, const ResolvedCommand& to,
                        const FlagRules& rules) {
  Choices choices;
  add_feature_choices(from, to, rules, choices);
  add_setting_choices(from, to, rules, choices);
  // A flag's effect on the link step, flush-to-zero, is a separate choice.
  for (Choice& choice : choices) {
    for (const auto& [on, off] : rules.flush_off) {
      if (!choice.is_level() && (choice.flag == on || choice.flag == off)) {
        choice.phase = Phase::compile;
      }
    }
  }
  if (const Choice flush = flush_choice(from, rules);
      from.flushes != to.flushes && !flush.flag.empty()) {
    choices.push_back(flush);
  }
  std::stable_sort(choices.begin(), choices.end(), [](const Choice& one, const Choice& other) {
    return coarseness(one) < coarseness(other);
  });
  return choices;
}

Choice for_host(Choice choice) {
  const auto wrapped = [](const std::string& flag) {
    Strings words = shell_split(flag);
    for (std::string& word : words) word.insert(0, host_prefix);
    return shell_join(words);
  };
  choice.flag = wrapped(choice.flag);
  for (std::string& flag : choice.hold) flag = wrapped(flag);
  for (Choice& part : choice.parts) part = for_host(part);
  return choice;
}

Strings appended_flags(const Choices& choices) {
  Choices ordered = choices;
  // A level or a broad flag can reset the finer ones, so it goes before them.
  std::stable_partition(ordered.begin(), ordered.end(),
                        [](const Choice& choice) { return choice.broad || choice.is_level(); });
  Strings flags;
  Strings words;
  for (const Choice& choice : ordered) {
    if (choice.dropped || contains(flags, choice.flag)) continue;
    flags.push_back(choice.flag);
    append(words, shell_split(choice.flag));
  }
  return words;
}

Strings dropped_flags(const Choices& choices) {
  Strings flags;
  for (const Choice& choice : choices) {
    if (choice.dropped) flags.push_back(choice.flag);
  }
  return flags;
}

Strings edited(const Strings& words, const Choices& choices, Phase phase, const FlagRules& rules) {
  Choices active = choices;
  std::erase_if(active,
                [&](auto& choice) { return choice.phase != Phase::both && choice.phase != phase; });
  Strings flags = without_flags(words, dropped_flags(active), rules);
  append(flags, appended_flags(active));
  return flags;
}

Choices in_both_phases(Choices choices) {
  Choices distinct;
  for (Choice& choice : choices) {
    choice.phase = Phase::both;
    if (!contains(distinct, choice)) distinct.push_back(choice);
  }
  return distinct;
}

const Choice* key_of(const Choices& choices) {
  const Choice* key = nullptr;
  for (const Choice& choice : choices) {
    if (choice.is_switch() && (key == nullptr || choice.rank > key->rank)) key = &choice;
  }
  return key;
}

Strings mechanisms_of(Choices choices) {
  std::stable_sort(choices.begin(), choices.end(),
                   [](const Choice& one, const Choice& other) { return one.rank > other.rank; });
  const bool has_switch = key_of(choices) != nullptr;
  Strings mechanisms;
  for (const Choice& choice : choices) {
    if (has_switch && !choice.is_switch()) continue;
    for (const std::string& mechanism : choice.mechanisms) {
      if (!contains(mechanisms, mechanism)) mechanisms.push_back(mechanism);
    }
  }
  return mechanisms;
}

Choices choices_named(const Start& start, const Choices& candidates, const FlagRules& rules) {
  Choices fine;
  for (const Choice& choice : candidates) fine = fine + Choices{choice} + choice.parts;
  Choices named;
  for (const std::string& flag : start.flags) {
    const auto found = std::find_if(fine.begin(), fine.end(), [&](const Choice& choice) {
      return choice.is_level() ? choice.flag == flag : choice.setting == setting_of(flag, rules);
    });
    if (found != fine.end()) named.push_back(*found);
    if (named.empty()) break;
  }
  return named;
}

Choices operator+(Choices choices, const Choices& more) {
  append(choices, more);
  return choices;
}

}  // namespace fpmatrix::toolchain
