#include "driver/experiment/program/own_flags.hpp"

#include <regex>
#include "driver/experiment/program/program_builds.hpp"
#include "driver/subject/program/drivers.hpp"

namespace fpmatrix::experiment {
namespace {

int count_loosening_flags(const Strings& flags, const FlagRules& rules) {
  int count = 0;
  for (const auto& [setting, flag] : resolve(flags, rules)) {
    const Choice choice = choice_of(flag, rules);
    count += choice.is_switch() && choice.loosens ? 1 : 0;
  }
  return count;
}

/// Removes the compile and link flags that pass the test, and returns them.
template <class Test>
Strings take_out(program::Program& program, const Test& goes) {
  Strings taken;
  const auto take = [&](const std::string& flag) {
    const bool chosen = goes(flag);
    if (chosen && !contains(taken, flag)) taken.push_back(flag);
    return chosen;
  };
  for (program::Source& source : program.sources) std::erase_if(source.flags, take);
  for (program::Link& link : program.links) {
    std::erase_if(link.words, [&](const program::Link::Word& word) { return take(word.text); });
  }
  return taken;
}

}  // namespace

Build in_force(const Recipe& recipe, const program::Program& program) {
  const Build& build = recipe.build;
  const FlagRules& rules = rules_for(build, program);
  std::set<Strings> seen;
  std::optional<std::pair<int, Strings>> loosest;
  for (std::size_t i = 0; i < program.sources.size(); ++i) {
    const program::Source& source = program.sources[i];
    const bool other_kind = source.compiler && source.compiler->on_gpu != build.compiler.on_gpu;
    if (other_kind || recipe.other_builds.contains(i) || !seen.insert(source.flags).second)
      continue;
    Strings flags = program::for_source({build.compiler}, source).flags;
    const int loosening = count_loosening_flags(flags, rules);
    if (!loosest || loosening > loosest->first) loosest = {loosening, std::move(flags)};
  }
  return loosest ? Build{build.compiler, loosest->second}.with(build.flags) : build;
}

void drop_flags_of_one_side(program::Program& program, const Build& a, const Build& b) {
  if (!program.is_project()) return;
  const FlagRules& rules = rules_for(b, program);
  const Strings of_a = normal_flags(a.flags, rules_for(a, program));
  const Strings of_b = normal_flags(b.flags, rules);
  const Strings taken = take_out(program, [&](const std::string& flag) {
    if (contains(of_a, flag) == contains(of_b, flag)) return false;
    // The other side overrides it by itself.
    const Strings& other = contains(of_a, flag) ? of_b : of_a;
    return !std::regex_match(flag, rules.family->patterns.inert) &&
           std::none_of(other.begin(), other.end(), [&](const std::string& theirs) {
             return setting_of(theirs, rules) == setting_of(flag, rules);
           });
  });
  if (taken.empty()) return;
  program.notes.push_back(fmt::format(
      "only one side names {}, so it was taken out of the project's own flags", shell_join(taken)));
}

void drop_flags_of_matrix(program::Program& program) {
  if (!program.is_project()) return;
  const FlagRules& rules = rules_for(program::own_build(program), program);
  const std::vector<program::Source> sources = program.sources;
  const Strings taken = take_out(program, [&](const std::string& flag) {
    if (!std::regex_match(flag, rules.family->patterns.instruction_sets))
      return std::regex_match(flag, rules.family->patterns.numeric);
    return std::all_of(sources.begin(), sources.end(), [&](const program::Source& source) {
      return source.compiler->on_gpu || contains(source.flags, flag);
    });
  });
  if (taken.empty()) return;
  program.notes.push_back(
      fmt::format("the matrix's flags take the place of the project's own {}", shell_join(taken)));
}

}  // namespace fpmatrix::experiment
