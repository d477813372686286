#include "driver/toolchain/flag_rules.hpp"

#include <mutex>
#include <regex>
#include "support/json.hpp"

namespace fpmatrix::toolchain {
namespace {

std::regex pattern_in(const Json& json) {
  return std::regex(json.get<std::string>());
}

const Json& part_of(const Json& section, const char* key) {
  static const Json nothing;
  return section.contains(key) ? section[key] : nothing;
}

void add_rewrites(std::vector<Rewrite>& rewrites, const Json& table) {
  for (const auto& [pattern, flags] : table.items()) {
    rewrites.push_back({std::regex(pattern), flags.is_string() ? Strings{flags.get<std::string>()}
                                                               : flags.get<Strings>()});
  }
}

bool section_applies(const Json& section, const Compiler& compiler, Language language) {
  const std::string name = name_of(language == Language::cuda ? Language::cxx : language);
  return section.value("language", name) == name && section.value("since", 0) <= compiler.major() &&
         compiler.major() <= section.value("until", compiler.major());
}

void add_experiments(FlagRules& rules, const Json& section) {
  // The starts of a later section are more specific, so they go first.
  auto place = rules.starts.begin();
  for (const Json& start : part_of(section, "starts")) {
    place = rules.starts.insert(place, {start.at("mechanism"), start.at("flags")}) + 1;
  }
  for (const Json& start : part_of(section, "broad_starts")) {
    rules.broad_starts.push_back({start.at("mechanism"), start.at("flags")});
  }
  const Strings narrowest = section.value("narrowest", Strings());
  for (const auto& [mechanism, flags] : part_of(section, "undo").items()) {
    Strings& undo_flags = rules.undo[mechanism];
    append(undo_flags, flags.get<Strings>());
    std::stable_partition(undo_flags.begin(), undo_flags.end(),
                          [&](const std::string& flag) { return contains(narrowest, flag); });
  }
  for (const auto& [kind, flags] : part_of(section, "defined").items()) {
    rules.defined[kind] = flags.get<Strings>();
  }
  append(rules.strict, section.value("strict", Strings()));
  append(rules.stores, section.value("stores", Strings()));
  append(rules.exact_lines, section.value("exact_lines", Strings()));
  append(rules.wide_reals, section.value("wide_reals", Strings()));
  append(rules.switchable, section.value("switchable", Strings()));
  append(rules.separate_functions, section.value("separate_functions", Strings()));
  const Strings sanitizers = section.value("sanitizers", Strings());
  rules.sanitizers.insert(rules.sanitizers.begin(), sanitizers.begin(), sanitizers.end());
}

void add_section(FlagRules& rules, const Json& section) {
  append(rules.defaults, section.value("defaults", Strings()));
  append(rules.list_passes, section.value("list_passes", Strings()));
  append(rules.likely_passes, section.value("likely_passes", Strings()));
  add_rewrites(rules.aliases, part_of(section, "aliases"));
  add_rewrites(rules.presets, part_of(section, "presets"));
  add_rewrites(rules.expansions, part_of(section, "expansions"));
  add_rewrites(rules.passes, part_of(section, "passes"));
  add_rewrites(rules.hints, part_of(section, "hints"));
  for (const Json& feature : part_of(section, "features")) {
    rules.features.push_back({feature.at("macro"), feature.at("on"), feature.value("off", ""),
                              feature.value("only_with", ""), feature.value("brings", "")});
  }
  if (section.contains("flush")) rules.flush_on = section["flush"].at("on");
  for (const auto& [flag, off] : part_of(part_of(section, "flush"), "off").items()) {
    rules.flush_off.emplace_back(flag, off);
  }
  for (const Json& entry : part_of(section, "switches")) {
    rules.switches.push_back({pattern_in(entry.at("on")), pattern_in(entry.at("off")),
                              entry.at("mechanisms"), entry.value("enables", false),
                              entry.value("hold", Strings())});
  }
  add_experiments(rules, section);
}

FlagRules load_rules(const Compiler& compiler, Language language) {
  FlagRules rules{&compiler.traits()};
  for (const Json& section : rules.family->rules) {
    if (section_applies(section, compiler, language)) add_section(rules, section);
  }
  return rules;
}

}  // namespace

const FlagRules& flag_rules(const Compiler& compiler, Language language) {
  static std::map<std::tuple<std::string, int, Language>, FlagRules> loaded;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::tuple key{compiler.family, compiler.major(), language};
  if (!loaded.contains(key)) loaded.emplace(key, load_rules(compiler, language));
  return loaded.at(key);
}

Strings rewritten(const std::vector<Rewrite>& rewrites, const std::string& flag) {
  Strings flags;
  for (const Rewrite& rewrite : rewrites) {
    std::smatch match;
    if (!std::regex_match(flag, match, rewrite.pattern)) continue;
    for (const std::string& replacement : rewrite.flags) flags.push_back(match.format(replacement));
  }
  return flags;
}

}  // namespace fpmatrix::toolchain
