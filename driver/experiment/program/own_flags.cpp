#include "driver/experiment/program/own_flags.hpp"

#include <regex>
#include "driver/experiment/program/program_experiments.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/error.hpp"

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
    if (!flags.empty() && !contains(source.flags, flags.front())) flags.erase(flags.begin());
    const int loosening = count_loosening_flags(flags, rules);
    if (!loosest || loosening > loosest->first) loosest = {loosening, std::move(flags)};
  }
  Build whole = loosest ? Build{build.compiler, loosest->second}.with(build.flags) : build;
  whole.flags = program::with_default_level(whole);
  return whole;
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

void give_sides_their_flags(const program::Program& as_a, ProgramPair& pair) {
  // The two readings lie in different scratch folders, so flags that hold a path are not compared.
  const auto only_in = [](Strings flags, const Strings& others) {
    std::erase_if(flags, [&](auto& flag) { return contains(others, flag) || has_text(flag, "/"); });
    return flags;
  };
  const auto count_paths = [](const Strings& words) {
    return std::count_if(words.begin(), words.end(),
                         [](auto& word) { return has_text(word, "/"); });
  };
  const program::Program& as_b = pair.program;
  bool is_alike =
      as_a.sources.size() == as_b.sources.size() && as_a.links.size() == as_b.links.size();
  std::set<std::array<Strings, 2>> own_flags;
  for (std::size_t i = 0; is_alike && i < as_a.sources.size(); ++i) {
    const auto& [a, b] = std::tie(as_a.sources[i], as_b.sources[i]);
    is_alike = a.file.filename() == b.file.filename() && a.compiler->path == b.compiler->path &&
               count_paths(a.flags) == count_paths(b.flags);
    own_flags.insert({only_in(a.flags, b.flags), only_in(b.flags, a.flags)});
  }
  for (std::size_t i = 0; is_alike && i < as_a.links.size(); ++i) {
    const Strings a = as_a.links[i].texts();
    const Strings b = as_b.links[i].texts();
    is_alike = only_in(only_in(a, b), own_flags.begin()->at(0)).empty() &&
               only_in(only_in(b, a), own_flags.begin()->at(1)).empty() &&
               count_paths(a) == count_paths(b);
  }
  if (!is_alike || own_flags.size() != 1) {
    throw Error(
        "the variables of A and B make the project's build differ in more than the flags of all "
        "its "
        "sources; build it both ways yourself, and compare the two with --run-a and --run-b");
  }
  const auto& [of_a, of_b] = *own_flags.begin();
  take_out(pair.program, [&of_b = of_b](const std::string& flag) { return contains(of_b, flag); });
  pair.a.build.flags.insert(pair.a.build.flags.begin(), of_a.begin(), of_a.end());
  pair.b.build.flags.insert(pair.b.build.flags.begin(), of_b.begin(), of_b.end());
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
