#include "driver/attribute/flags/flag_choices.hpp"

#include "driver/experiment/program/own_flags.hpp"
#include "driver/subject/program/drivers.hpp"

#include "driver/code/syntax.hpp"
#include "driver/plan/catalog.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"

namespace fpmatrix::explain {
namespace {

using program::Language;

constexpr unsigned flush_bit = 0x8000;

std::optional<std::set<std::string>> macros_of(const Build& build,
                                               const program::Program& program) {
  const bool cxx = std::any_of(program.sources.begin(), program.sources.end(), [&](auto& source) {
    return build.language(source) == Language::cxx || build.language(source) == Language::cuda;
  });
  // Drop force-included headers. They would add their own macros, or not be found from here.
  Strings flags = normal_flags(build.flags, rules_for(build, program));
  std::erase_if(flags, [](const std::string& flag) {
    return flag.starts_with("-i") || flag.starts_with("-x");
  });
  flags = program::flags_for({build.compiler, shell_split(join(flags, " "))}, build.compiler,
                             cxx ? Language::cxx : Language::c);
  return toolchain::predefined_macros(build.compiler, flags, cxx ? Language::cxx : Language::c,
                                      program.folder);
}

ResolvedCommand configuration_of(const Recipe& recipe, bool flushes,
                                 const program::Program& program) {
  const Build build = in_force(recipe, program);
  const FlagRules& rules = rules_for(build, program);
  // A flag that only links in flush-to-zero says nothing about how the code was compiled.
  Strings words = build.flags;
  for (const std::string& flag : recipe.linking()) {
    const bool flushing = std::any_of(rules.flush_off.begin(), rules.flush_off.end(),
                                      [&](const auto& entry) { return entry.first == flag; });
    if (!flushing && !contains(words, flag)) words.push_back(flag);
  }
  // A plugin's start-up code runs in the same process as the executable's.
  Strings linking;
  for (const program::Link& link : program.links) {
    if (&link == &program.links.back() || !link.opened_at.empty()) append(linking, link.texts());
  }
  append(linking, recipe.linking());
  ResolvedCommand configuration{linking, resolve(words, rules), {}, {}, flushes};
  if (build.compiler.is_cuda()) return configuration;
  configuration.macros = macros_of(build, program).value_or(std::set<std::string>());
  std::string level = configuration.settings.at(level_setting);
  if (level == "-O0") level = "-O1";
  for (const std::string& pass : rewritten(rules.passes, level)) {
    configuration.passes[setting_of(pass, rules)] = pass;
  }
  if (!rules.list_passes.empty()) {
    const Finished& listing =
        toolchain::ask(build.compiler, Build{build.compiler, {level}}.with(rules.list_passes).flags,
                       program.folder);
    configuration.passes = parse_passes(listing.out, rules);
  }
  return configuration;
}

void drop_rejected(Choices& choices, const FlagRules& rules) {
  if (!rules.asks) return;
  Strings flags;
  for (const Choice& choice : choices) {
    if (!choice.dropped && !has_text(choice.flag, " ") && !choice.flag.starts_with("-i"))
      flags.push_back(choice.flag);
  }
  const Strings rejected = toolchain::rejected_among(rules.compiler, flags);
  std::erase_if(choices, [&](const Choice& choice) { return contains(rejected, choice.flag); });
}

/// Returns the compiler and flags that nvcc uses for host code.
Build host_of(const Build& nvcc, const program::Program& program) {
  std::string compiler = toolchain::default_program(Language::cxx);
  for (const std::string& fixed : nvcc.compiler.fixed_flags)
    compiler = fixed.substr(fixed.find('=') + 1);
  Strings flags;
  for (const std::string& flag :
       normal_flags(in_force({nvcc}, program).flags, rules_for(nvcc, program))) {
    const std::string word = shell_split(flag).at(0);
    if (word.starts_with(host_prefix)) flags.push_back(word.substr(host_prefix.size()));
    const std::string named = word.substr(word.find('=') + 1);
    if (word.starts_with("-ccbin=") && find_program(named)) compiler = named;
  }
  return {toolchain::identify_compiler(compiler), flags};
}

/// Translates `other` to the compiler of `own`. It keeps the flags that this compiler accepts, and
/// spells out the defaults that differ.
Build translated(const Build& other, const Build& own, const ProgramBuilds& builds) {
  const FlagRules& theirs = rules_for(other, builds.program());
  const FlagRules& ours = rules_for(own, builds.program());
  const auto accepted = [&](const Strings& flags) {
    std::vector<Strings> words(flags.size());
    parallel_for(flags.size(), builds.jobs(), [&](std::size_t i) {
      words[i] = shell_split(flags[i]);
      const bool is_known = own.compiler.traits().compiles(Language::c)
                                ? macros_of({own.compiler, words[i]}, builds.program()).has_value()
                                : toolchain::ask_with_source(own.compiler, words[i]).ok();
      if (!is_known) words[i].clear();
    });
    Strings all;
    for (const Strings& some : words) append(all, some);
    return all;
  };
  const Build spelled{other.compiler, program::with_default_level(other)};
  const Build result{own.compiler, accepted(normal_flags(spelled.flags, theirs))};
  const bool is_other_version = own.compiler.family == other.compiler.family &&
                                own.compiler.architecture == other.compiler.architecture;
  const auto settings_of = [&](const Build& build, const FlagRules& rules) {
    return is_other_version ? settings_and_passes(build, rules) : resolve(build.flags, rules);
  };
  const Settings their_settings = settings_of(spelled, theirs);
  Strings defaults;
  for (const auto& [setting, flag] : settings_of(result, ours)) {
    const auto meant = their_settings.find(setting);
    if (meant != their_settings.end() && meant->second != flag) defaults.push_back(meant->second);
  }
  return result.with(accepted(defaults));
}

Choices host_choices(const Choices& choices) {
  Choices wrapped;
  for (const Choice& choice : choices) wrapped.push_back(for_host(choice));
  return wrapped;
}

}  // namespace

Settings settings_and_passes(const Build& build, const FlagRules& rules) {
  Settings settings = resolve(build.flags, rules);
  for (const std::string& pass : rewritten(rules.passes, settings.at(level_setting)))
    settings.try_emplace(setting_of(pass, rules), pass);
  if (rules.list_passes.empty()) return settings;
  Strings words = build.flags;
  std::erase_if(words, [](const std::string& flag) {
    return !code::starts_with_any(flag, {"-O", "-f", "-m", "--param="});
  });
  append(words, rules.list_passes);
  settings.merge(parse_passes(toolchain::ask(build.compiler, words).out, rules));
  return settings;
}

Choices choices_towards(ProgramBuilds& builds, CodeView& code, const Recipe& from,
                        const Recipe& to) {
  const program::Program& program = builds.program();
  const bool from_flushes = (code.control_words(from).mxcsr & flush_bit) != 0;
  const bool to_flushes = (code.control_words(to).mxcsr & flush_bit) != 0;
  const auto between = [&](const Recipe& start, const Recipe& end) {
    const bool host = !start.build.compiler.is_cuda();
    const FlagRules& rules = builds.rules(start);
    // If main sets flush-to-zero, a flag for compiling decides it, and not the link.
    const auto is_linked_in = [&](const Recipe& side, bool flushes) {
      return host && flushes && !flushes_in_main(in_force(side, program).flags, rules);
    };
    Choices choices =
        choices_between(configuration_of(start, is_linked_in(start, from_flushes), program),
                        configuration_of(end, is_linked_in(end, to_flushes), program), rules);
    drop_rejected(choices, rules);
    return choices;
  };
  const bool same_compiler = from.build.compiler.identity == to.build.compiler.identity;
  if (!from.build.compiler.is_cuda()) {
    return between(from, same_compiler ? to
                                       : Recipe{.build = translated(to.build, from.build, builds),
                                                .other_builds = to.other_builds});
  }
  if (!to.build.compiler.is_cuda()) return {};
  Choices device = between(from, to);
  std::erase_if(device, [](const Choice& choice) { return has_text(choice.flag, host_prefix); });
  return device +
         host_choices(between({host_of(from.build, program)}, {host_of(to.build, program)}));
}

Choices undo_choices(const ProgramBuilds& builds, const Recipe& recipe,
                     const std::string& mechanism, const std::set<std::string>& calls) {
  const FlagRules& rules = builds.rules(recipe);
  Choices undo_list;
  // A compiler may have a flag of its own for one routine of its run-time library.
  for (const auto& [routine, flags] : rules.undo) {
    const auto is_it = [&name = routine](const std::string& call) {
      return call.starts_with(name);
    };
    if (mechanism != "math-library" || std::none_of(calls.begin(), calls.end(), is_it)) continue;
    for (const std::string& flag : flags) undo_list.push_back(choice_of(flag, rules));
  }
  for (const std::string& undo_flag :
       rules.undo.contains(mechanism) ? rules.undo.at(mechanism) : Strings()) {
    if (!has_text(undo_flag, "{call}")) undo_list.push_back(choice_of(undo_flag, rules));
    for (const std::string& call : calls) {
      if (has_text(undo_flag, "{call}") && !call.starts_with('_')) {
        undo_list.push_back(choice_of(replace_all(undo_flag, "{call}", call), rules));
      }
    }
  }
  if (!recipe.build.compiler.is_cuda()) return undo_list;
  const Recipe host{host_of(recipe.build, builds.program())};
  return undo_list + host_choices(undo_choices(builds, host, mechanism, calls));
}

Choices narrowest_undoing(const ProgramBuilds& builds, const Recipe& recipe,
                          const std::string& mechanism, const std::set<std::string>& calls) {
  Choices undo_list = undo_choices(builds, recipe, mechanism, calls);
  const auto first_kind = [&](const Choice& undo_flag) {
    return undo_flag.rank == undo_list.front().rank;
  };
  undo_list.erase(std::find_if_not(undo_list.begin(), undo_list.end(), first_kind),
                  undo_list.end());
  return undo_list;
}

Strings macro_flags_towards(const ProgramBuilds& builds, const Recipe& from, const Recipe& to) {
  const auto ours = macros_of(in_force(from, builds.program()), builds.program());
  const auto theirs = macros_of(in_force(to, builds.program()), builds.program());
  Strings flags;
  if (!ours || !theirs || from.build.compiler.identity != to.build.compiler.identity) return flags;
  for (const std::string& name : *ours) {
    if (!theirs->contains(name)) flags.push_back("-U" + name);
  }
  for (const std::string& name : *theirs) {
    if (!ours->contains(name)) flags.push_back("-D" + name);
  }
  return flags;
}

Choices strict_choices(const Build& build, const program::Program& program) {
  const FlagRules& rules = rules_for(build, program);
  Choices choices;
  for (const std::string& flag : rules.strict) choices.push_back(choice_of(flag, rules));
  if (!build.compiler.is_cuda()) return choices;
  for (const std::string& flag : rules.family->flags.without_opposite) {
    if (contains(normal_flags(build.flags, rules), flag))
      choices.push_back({.flag = flag, .dropped = true});
  }
  const Build host = host_of(build, program);
  return host.flags.empty() ? choices : choices + host_choices(strict_choices(host, program));
}

Strings allowed_mechanisms(const ProgramBuilds& builds, const Recipe& recipe) {
  const FlagRules& rules = builds.rules(recipe);
  Choices on;
  for (const auto& [setting, flag] : resolve(in_force(recipe, builds.program()).flags, rules)) {
    const Choice choice = choice_of(flag, rules);
    if (choice.is_switch() && choice.loosens) on.push_back(choice);
  }
  Strings mechanisms = mechanisms_of(on);
  for (const std::string& mechanism : plan::catalog().mechanisms_without_flags()) {
    if (!contains(mechanisms, mechanism)) mechanisms.push_back(mechanism);
  }
  return mechanisms;
}

}  // namespace fpmatrix::explain
