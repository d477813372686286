#include "driver/attribute/flags/version_change.hpp"

#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/experiment/program/own_flags.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {
namespace {

std::string name_and_version(const toolchain::Compiler& compiler,
                             const toolchain::Compiler& other) {
  return compiler.family + " " +
         (compiler.major() == other.major() ? compiler.version : std::to_string(compiler.major()));
}

/// Returns the flags that turn off the passes which both versions run, the likeliest first.
Strings passes_to_turn_off(const Settings& old, const Settings& now, const FlagRules& rules,
                           bool only_likely) {
  Strings likely = rules.scalar;
  Strings others;
  for (const auto& [setting, flag] : now) {
    const auto off = opposite_of(flag);
    if (!off || !old.contains(setting) || !flag.starts_with("-f") || flag.starts_with("-fno-") ||
        choice_of(flag, rules).rank >= 0)
      continue;
    if (!contains(likely, *off))
      (contains(rules.likely_passes, flag) ? likely : others).push_back(*off);
  }
  if (!only_likely) append(likely, others);
  return likely;
}

}  // namespace

std::string version_change(ProgramExperiments& experiments, CodeView& code,
                           const Suspect& suspect) {
  const Recipe& a = experiments.a();
  const Recipe& b = experiments.b();
  const toolchain::Compiler& first = a.build.compiler;
  const toolchain::Compiler& second = b.build.compiler;
  if (first.family != second.family || first.version == second.version || first.is_cuda() ||
      experiments.has_two_architectures() || suspect.is_undefined())
    return {};
  const FlagRules& rules = experiments.rules(b);
  const Build of_b = in_force(b, experiments.program());
  const Settings old = settings_and_passes({first, of_b.flags}, experiments.rules(a));
  const Settings now = settings_and_passes(of_b, rules);
  Strings flags = suspect.cause.flags;
  append(flags, suspect.cause.fix.flags);
  for (const std::string& flag : flags) {
    const std::string setting = setting_of(flag, rules);
    if (!old.contains(setting) || !now.contains(setting) || old.at(setting) == now.at(setting))
      continue;
    return fmt::format("given these flags, {} uses {} and {} uses {}",
                       name_and_version(first, second), old.at(setting),
                       name_and_version(second, first), now.at(setting));
  }
  // With other flags on each side, the version need not be what matters.
  if (a.build.flags != b.build.flags) return {};
  experiments.progress().begin_stage("finding the pass that changed");
  const auto needed =
      minimal_items(passes_to_turn_off(old, now, rules, code.is_large()),
                    [&](const Strings& off, const Strings*) {
                      return experiments.agree(a.with(off), b.with(off), &suspect.moved);
                    });
  if (!needed) return {};
  return fmt::format("{} and {} agree when both have {}, so the change is in what that turns off",
                     name_and_version(first, second), name_and_version(second, first),
                     shell_join(*needed));
}

}  // namespace fpmatrix::explain
