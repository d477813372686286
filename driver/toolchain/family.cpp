#include "driver/toolchain/family.hpp"

#include <regex>
#include "support/architecture.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::toolchain {
namespace {

fs::path families_folder() {
  return resource_path("variants/compilers");
}

/// Returns the file's content, merged into that of the file which it extends. Rules are appended
/// and patterns widened; any other value replaces the inherited one.
Json merged_file(const std::string& name, Strings& lineage) {
  if (contains(lineage, name)) throw Error("{} extends itself", name);
  lineage.push_back(name);
  Json own = read_json(families_folder() / (name + ".json"));
  if (!own.contains("extends")) return own;
  Json merged = merged_file(own["extends"], lineage);
  if (own.contains("rules") && merged.contains("rules")) {
    own["rules"].insert(own["rules"].begin(), merged["rules"].begin(), merged["rules"].end());
  }
  for (const auto& inherited : merged.at("patterns").items()) {
    Json& pattern = own["patterns"][inherited.key()];
    pattern = inherited.value().get<std::string>() +
              (pattern.is_null() ? "" : "|" + pattern.get<std::string>());
  }
  if (own.contains("programs")) merged.erase("programs");
  merged.merge_patch(own);
  return merged;
}

std::map<std::string, OptionRule> read_options(const Json& table, const Json& more) {
  using Value = OptionRule::Value;
  static const std::map<std::string, Value> values = {{"none", Value::none},
                                                      {"joined", Value::joined},
                                                      {"equals", Value::equals},
                                                      {"apart", Value::apart}};
  std::map<std::string, OptionRule> options;
  for (const auto& entry : table.items()) {
    const Json& row = entry.value();
    const std::string value = row.value("value", "none");
    if (!values.contains(value)) throw Error("{}: unknown \"value\" '{}'", entry.key(), value);
    const OptionRule rule{entry.key(),
                          values.at(value),
                          row.value("role", ""),
                          row.value("path", false),
                          row.value("preprocessor", false),
                          row.value("means", entry.key())};
    options[rule.name] = rule;
    for (const std::string& spelling : row.value("spellings", Strings())) options[spelling] = rule;
  }
  for (const auto& group : more.items()) {
    for (const std::string& name : group.value().get<Strings>())
      options.try_emplace(name,
                          OptionRule{.name = name, .value = values.at(group.key()), .means = name});
  }
  return options;
}

FlagPatterns read_patterns(const Json& json) {
  const auto pattern = [&](const char* key) { return std::regex(json.at(key).get<std::string>()); };
  return {pattern("chooses_output"), pattern("bookkeeping"), pattern("inert"),
          pattern("compile_only"),   pattern("numeric"),     pattern("instruction_sets"),
          pattern("broad")};
}

AddedFlags read_added_flags(const Json& json) {
  const auto flags = [&](const char* key) { return json.value(key, Strings()); };
  return {flags("observing"),       flags("kernels"),           flags("to_ptx"),
          flags("runner"),          flags("pinned_operations"), flags("x87_in_64_bit"),
          flags("without_opposite")};
}

PrecompiledHeaderRules read_header_rules(const Json& json) {
  return {json.at("extension"),
          json.at("fewest_uses"),
          json.value("make", Strings()),
          json.value("option", ""),
          json.value("shared_until", 0),
          std::regex(json.value("applied_later", "")),
          std::regex(json.value("unless", ""))};
}

/// Returns the family and its rank.
std::pair<int, Family> load_family(const std::string& name) {
  try {
    Family family{.name = name};
    const Json json = merged_file(name, family.lineage);
    for (const Language language :
         {Language::c, Language::cxx, Language::cuda, Language::fortran}) {
      const std::string program =
          json.value("programs", Json::object()).value(name_of(language), "");
      if (!program.empty()) family.programs[language] = program;
    }
    const bool is_base = name.starts_with("base/");
    if (!is_base && family.programs.empty()) throw Error("it names no \"programs\"");
    if (!is_base) family.banner = json.at("banner").get<std::string>();
    family.backend = json.value("backend", "");
    family.install = json.value("install", "");
    family.installed_in = json.value("installed_in", "");
    family.host = json.value("host", "");
    family.default_level = json.value("default_level", "");
    family.math_library = json.value("math_library", "");
    family.variables = json.at("variables");
    family.flags = read_added_flags(json.value("flags", Json::object()));
    family.warns_of_aliasing = json.value("warns_of_aliasing", false);
    family.starts_slowly = json.value("starts_slowly", false);
    family.patches = json.value("patches", Strings());
    if (json.contains("precompiled_headers")) {
      family.precompiled_headers = read_header_rules(json["precompiled_headers"]);
    }
    family.options = read_options(json.at("options"), json.value("other_options", Json::object()));
    family.patterns = read_patterns(json.at("patterns"));
    json.at("same_setting").get_to(family.same_setting);
    json.at("startup_files").get_to(family.startup_files);
    family.rules = json.value("rules", Json::array());
    return {json.value("rank", 0), std::move(family)};
  } catch (const std::exception& error) {
    throw Error("{}/{}.json: {}", families_folder().string(), name, error.what());
  }
}

std::vector<Family> load_families() {
  std::map<std::pair<int, std::string>, Family> by_rank;
  for (const auto& entry : fs::directory_iterator(families_folder())) {
    if (entry.path().extension() != ".json") continue;
    auto [rank, family] = load_family(entry.path().stem());
    by_rank.emplace(std::pair(rank, entry.path().stem()), std::move(family));
  }
  std::vector<Family> all;
  all.reserve(by_rank.size());
  for (auto& [rank, family] : by_rank) all.push_back(std::move(family));
  return all;
}

}  // namespace

const std::string& Family::main_program() const {
  return compiles(Language::cxx) ? programs.at(Language::cxx) : programs.begin()->second;
}

const std::vector<Family>& families() {
  static const std::vector<Family> all = load_families();
  return all;
}

const Family& common_family() {
  static const Family common = load_family("base/common").second;
  return common;
}

const Family& family_named(const std::string& name) {
  for (const Family& family : families()) {
    if (family.name == name) return family;
  }
  return common_family();
}

const Family& default_family(Language language) {
  for (const Family& family : families()) {
    if (family.compiles(language)) return family;
  }
  throw Error("no file in {} compiles {}", families_folder().string(), name_of(language));
}

const std::string& default_program(Language language) {
  static const Strings programs = [] {
    Strings found;
    for (const char* variable : {"CC", "CXX", "CUDACXX", "FC"}) {
      const auto its = static_cast<Language>(found.size());
      const std::string& usual = default_family(its).programs.at(its);
      const char* announced = std::getenv(variable);
      const bool is_replaced =
          announced != nullptr && !find_program(usual) && find_program(announced);
      found.push_back(is_replaced ? announced : toolchain_program(usual));
    }
    return found;
  }();
  return programs.at(static_cast<std::size_t>(language));
}

std::optional<ProgramName> read_program_name(const std::string& name) {
  std::optional<ProgramName> best;
  std::size_t longest = 0;
  // The longest name wins, because "clang++" also contains "g++".
  for (const Family& family : families()) {
    for (const auto& [language, program] : family.programs) {
      const std::size_t start = name.find(program);
      if (start == std::string::npos || program.size() <= longest) continue;
      longest = program.size();
      best = {&family, language, name.substr(0, start), name.substr(start + longest)};
    }
  }
  return best;
}

}  // namespace fpmatrix::toolchain
