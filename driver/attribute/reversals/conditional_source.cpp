#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/attribute/lines/line_edits.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/reversals/reversals.hpp"
#include "driver/intervene/source/pin/conditionals.hpp"

namespace fpmatrix::explain {
namespace {

/// A library of templates may have hundreds that differ. Its mechanisms show in its instructions.
constexpr std::size_t most_conditionals = 40;

using ActiveLines = std::map<fs::path, std::set<int>>;

/// A conditional of which the two builds take different branches.
struct Fork {
  fs::path file;
  pin::Conditional conditional;
  std::array<int, 2> taken;  ///< Without the suspect's flags, and with them.

  [[nodiscard]] pin::Line line() const {
    // The directive that decides is that of the earlier of the two branches.
    const auto earlier = std::min<unsigned>(taken[0], taken[1]);
    return {file, conditional.branches[conditional.branches[earlier].is_else ? 0 : earlier].first};
  }
};
using Forks = std::vector<Fork>;

/// Returns the open sources that have a conditional, in themselves or in one of the user's headers.
Subset sources_with_conditionals(ProgramExperiments& experiments, const Recipe& recipe) {
  const program::Built built = experiments.built(recipe);
  std::map<fs::path, bool> known;
  Subset sources = experiments.open_sources();
  std::erase_if(sources, [&](std::size_t source) {
    const std::set<fs::path> files = users_files_of(experiments.program(), built, source);
    return std::none_of(files.begin(), files.end(), [&](const fs::path& file) {
      if (!known.contains(file)) known[file] = !pin::conditionals_in(read_file(file)).empty();
      return known[file];
    });
  });
  return sources;
}

std::vector<ActiveLines> active_lines(ProgramExperiments& experiments, const Recipe& recipe,
                                      const Subset& sources) {
  std::vector<ActiveLines> by_source;
  for (const build::Outcome& outcome : experiments.preprocessed(recipe, sources)) {
    const fs::path& folder = experiments.program().sources[sources[by_source.size()]].folder;
    ActiveLines& active = by_source.emplace_back();
    for (auto& [name, lines] : pin::active_lines_in(outcome.ok ? outcome.log : "")) {
      const fs::path file = folder / name;
      if (!is_system_file(file) && !is_system_file(fs::canonical(file)))
        active[fs::canonical(file)].merge(lines);
    }
  }
  return by_source;
}

Forks find_forks(ProgramExperiments& experiments, const Suspect& suspect) {
  const Subset sources = sources_with_conditionals(experiments, suspect.with);
  if (sources.empty()) return {};
  const std::vector<ActiveLines> without = active_lines(experiments, suspect.without, sources);
  const std::vector<ActiveLines> with = active_lines(experiments, suspect.with, sources);
  Forks forks;
  std::set<pin::Line> seen;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const auto& [file, ours] : with[i]) {
      if (!without[i].contains(file) || without[i].at(file) == ours) continue;
      const std::set<int>& theirs = without[i].at(file);
      for (const pin::Conditional& one : pin::conditionals_in(read_file(file))) {
        const Fork fork{file, one, {one.taken(theirs), one.taken(ours)}};
        if (fork.taken[0] != fork.taken[1] && one.is_reached(theirs) && one.is_reached(ours) &&
            seen.insert({file, one.branches[0].first}).second) {
          forks.push_back(fork);
        }
      }
    }
  }
  return forks;
}

class BranchSearch {
 public:
  BranchSearch(const ReversalSearch& search, Suspect& suspect)
      : experiments_(search.experiments), search_(search), suspect_(suspect) {}

  /// Looks for the forks that are the whole cause, by giving one build the other's branches.
  bool find_whole_cause(const Forks& forks) {
    for (const bool in_b : {true, false}) {
      const auto cures = [&](const Forks& some, const Forks*) {
        return experiments_.agree(forced(some, in_b), in_b ? suspect_.without : suspect_.with,
                                  &suspect_.moved);
      };
      const auto needed = cures(forks, nullptr) ? minimal_items(forks, cures) : std::nullopt;
      if (needed) return blame(*needed, in_b), true;
      if (experiments_.built(forced(forks, in_b)).ok()) break;
    }
    return false;
  }

  /// If the forks move the output but something else does too, blames them and returns the rest.
  std::optional<Suspect> find_part_of_cause(const Forks& forks) {
    const auto changes_of = [&](const Recipe& recipe) {
      const auto changes = experiments_.changes(recipe);
      return changes ? std::optional(program::only_at(*changes, suspect_.moved)) : std::nullopt;
    };
    const auto remaining = changes_of(forced(forks, true));
    if (!remaining || remaining == changes_of(suspect_.with)) return std::nullopt;
    const auto needed = minimal_items(forks, [&](const Forks& some, const Forks*) {
      return changes_of(forced(some, true)) == remaining;
    });
    // Lines cannot be sought in a patched copy, so flags give the rest the other build's macros.
    Suspect rest = suspect_;
    rest.moved = program::disagreements(*remaining, *changes_of(suspect_.without));
    rest.with =
        suspect_.with.with(macro_flags_towards(experiments_, suspect_.with, suspect_.without));
    const bool has_flags = changes_of(rest.with) == remaining;
    if (!has_flags)
      rest = {.without = suspect_.without,
              .with = suspect_.with,
              .moved = rest.moved,
              .is_reversal_tried = true};
    suspect_.moved = program::disagreements(*remaining, *changes_of(suspect_.with));
    blame(needed.value_or(forks), true);
    suspect_.cause.line_proof =
        "making only this take A's branch, in a scratch copy, moves the output";
    return rest;
  }

 private:
  [[nodiscard]] pin::Patch patch_for(const Forks& forks, bool in_b) const {
    std::map<pin::Line, std::string> texts;
    for (const Fork& fork : forks) {
      for (const auto& [line, text] :
           pin::forced_directives(fork.conditional, fork.taken[in_b ? 0 : 1]))
        texts[{fork.file, line}] = text;
    }
    return replacing(texts, "take the same branch in every build", experiments_.program().folder);
  }

  Recipe forced(const Forks& forks, bool in_b) {
    return search_.edited_sources.patched(in_b ? suspect_.with : suspect_.without,
                                          patch_for(forks, in_b));
  }

  void blame(const Forks& forks, bool in_b) {
    const Fork& first = forks.front();
    const auto branch = [&](int side) {
      const int taken = first.taken.at(side);
      return taken < 0 ? std::string("none")
                       : fmt::format("the one at line {}", first.conditional.branches[taken].first);
    };
    const std::string directive = blamed_line(first.line(), false, {}).text;
    name_by_reversal(suspect_, "conditional-source",
                     fmt::format("of the branches of `{}`, B takes {} and A {}",
                                 printable(trim(directive), 60), branch(1), branch(0)));
    for (const Fork& fork : forks) suspect_.lines.insert(fork.line());
    suspect_.settled = true;
    suspect_.cause.in_b = in_b;
    suspect_.cause.line_proof =
        "making only this take the other build's branch, in a scratch copy, removes the difference";
    const pin::Patch patch = patch_for(forks, in_b);
    const Recipe whole =
        search_.edited_sources.patched(in_b ? experiments_.b() : experiments_.a(), patch);
    if (experiments_.agree(whole, in_b ? experiments_.a() : experiments_.b(), &suspect_.moved))
      suspect_.cause.fix.set_patch(patch);
  }

  ProgramExperiments& experiments_;
  const ReversalSearch& search_;
  Suspect& suspect_;
};

}  // namespace

std::optional<Suspect> reverse_conditional_source(const ReversalSearch& search, Suspect& suspect) {
  // A macro of the user's own that changes a type is better known by what it does.
  const bool defines_macro = std::any_of(
      suspect.trigger.begin(), suspect.trigger.end(),
      [](auto& choice) { return choice.flag.starts_with("-D") || choice.flag.starts_with("-U"); });
  if (defines_macro && !suspect.has_switch() && contains(suspect.candidates, "precision"))
    return std::nullopt;
  const Forks forks = find_forks(search.experiments, suspect);
  if (forks.empty() || forks.size() > most_conditionals) return std::nullopt;
  BranchSearch branches(search, suspect);
  return branches.find_whole_cause(forks) ? std::nullopt : branches.find_part_of_cause(forks);
}

}  // namespace fpmatrix::explain
