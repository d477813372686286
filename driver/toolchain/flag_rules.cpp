#include "driver/toolchain/flag_rules.hpp"

#include <mutex>
#include <regex>
#include "driver/toolchain/probe.hpp"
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
  const std::string name = section.value("language", name_of(language));
  const std::string architecture = compiler.architecture == Architecture::x86 ? "x86" : "aarch64";
  return (name == name_of(language) || (language == Language::cuda && name == "c++")) &&
         section.value("architecture", architecture) == architecture &&
         section.value("since", 0) <= compiler.major() &&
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
  for (const Json& start : part_of(section, "imitations"))
    rules.imitations.push_back({start.at("mechanism"), start.at("flags")});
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
  append(rules.scalar, section.value("scalar", Strings()));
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
  append(rules.known_to_work, section.value("known_to_work", Strings()));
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
  rules.asks |= section.value("asks", false);
  for (const Json& entry : part_of(section, "reported"))
    rules.reported.push_back(
        {pattern_in(entry.at("word")), entry.at("on"), entry.value("off", "")});
  if (section.contains("not_passes")) rules.not_passes = pattern_in(section["not_passes"]);
  if (section.contains("flush")) {
    rules.flush_on = section["flush"].value("on", rules.flush_on);
    rules.flush_in_main = section["flush"].value("in_main", rules.flush_in_main);
  }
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

/// Removes the flags that the compiler does not know from those that the search would add.
void drop_rejected_flags(FlagRules& rules) {
  std::vector<Strings*> lists{&rules.strict,      &rules.stores,     &rules.switchable,
                              &rules.exact_lines, &rules.wide_reals, &rules.separate_functions};
  for (auto& [mechanism, flags] : rules.undo) lists.push_back(&flags);
  for (auto& [fault, flags] : rules.defined) lists.push_back(&flags);
  Strings words;
  for (const Strings* list : lists) {
    for (const std::string& word : shell_split(join(*list, " "))) {
      if ((word.starts_with("-f") || word.starts_with("-m")) && word != "-mllvm" &&
          !has_text(word, "{"))
        words.push_back(word);
    }
  }
  const Strings rejected = rejected_among(rules.compiler, words);
  for (Strings* list : lists) {
    std::erase_if(*list, [&](const std::string& flag) {
      return contains(rejected, flag.substr(0, flag.find(' ')));
    });
  }
}

FlagRules load_rules(const Compiler& compiler, Language language) {
  FlagRules rules{&compiler.traits(), compiler};
  for (const Json& section : rules.family->rules) {
    if (section_applies(section, compiler, language)) add_section(rules, section);
  }
  rules.asks &= !compiler.path.empty();
  if (rules.asks) drop_rejected_flags(rules);
  return rules;
}

}  // namespace

const FlagRules& flag_rules(const Compiler& compiler, Language language) {
  static std::map<std::tuple<std::string, int, Strings, Language>, FlagRules> loaded;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::tuple key{compiler.family, compiler.major(), compiler.command(), language};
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
