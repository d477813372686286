#include "driver/attribute/flags/strict_twin.hpp"

#include "driver/attribute/flags/flag_choices.hpp"

namespace fpmatrix::explain {

void compare_with_strict_twin(ProgramPair& pair) {
  const FlagRules& rules = rules_for(pair.b.build, pair.program);
  // No flag cancels these, so they are moved from the project's flags to B's.
  const Strings& lasting = rules.family->flags.without_opposite;
  for (const std::string& flag : lasting) {
    if (contains(in_force(pair.b, pair.program).flags, flag) &&
        !contains(pair.b.build.flags, flag)) {
      pair.b.build.flags.push_back(flag);
    }
  }
  pair.a.build = strict_twin(pair.b.build, pair.program);
  drop_flags_of_one_side(
      pair.program, Build{pair.b.build.compiler, without_flags(pair.b.build.flags, lasting, rules)},
      pair.b.build);
}

program::Build strict_twin(const program::Build& build, const program::Program& program) {
  const Choices choices = strict_choices(build, program);
  const FlagRules& rules = rules_for(build, program);
  const Build loosened{build.compiler, without_flags(build.flags, dropped_flags(choices), rules)};
  const Settings settings = resolve(in_force({loosened}, program).flags, rules);
  Choices needed;
  for (const Choice& choice : choices) {
    const auto set = settings.find(choice.setting);
    if (set == settings.end() || set->second != choice.flag) needed.push_back(choice);
  }
  // nvcc warns of an option that is given twice.
  Strings overridden;
  for (const Choice& choice : needed) {
    if (settings.contains(choice.setting)) overridden.push_back(settings.at(choice.setting));
  }
  return Build{build.compiler, without_flags(loosened.flags, overridden, rules)}.with(
      appended_flags(needed));
}

}  // namespace fpmatrix::explain
