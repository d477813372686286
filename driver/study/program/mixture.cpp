#include "driver/study/program/mixture.hpp"

#include "driver/attribute/fix/whole_fix.hpp"
#include "driver/attribute/lines/narrowing.hpp"
#include "driver/study/program/build_snippets.hpp"
#include "driver/study/program/timing.hpp"

namespace fpmatrix::study {
namespace {

using program::Recipe;

/// Returns the flags that make B print what A prints when they are appended for compiling.
std::optional<Strings> strict_flags(experiment::ProgramExperiments& experiments,
                                    const Recipe& fast) {
  experiment::CodeView code(experiments);
  const auto restores = [&](const Strings& flags, const Strings* /*next*/) {
    Recipe strict = fast;
    append(strict.build.flags, flags);
    return experiments.restores(strict);
  };
  if (const auto fix = explain::quick_fix(experiments, code); fix && restores(fix->flags, nullptr))
    return fix->flags;
  const Strings& all = experiments.rules(fast).strict;
  return restores(all, nullptr) ? std::optional(all) : std::nullopt;
}

}  // namespace

Json strict_mixture(const experiment::ProgramPair& pair, const fs::path& scratch,
                    Deadline::Time deadline) {
  experiment::ProgramExperiments experiments(pair, scratch);
  // Flush-to-zero is set for the whole process, so B's link flags are kept only if they can be.
  Recipe fast = pair.b;
  std::optional<Strings> flags = strict_flags(experiments, fast);
  if (!flags && fast.linking() != pair.a.linking()) {
    fast.link_flags = pair.a.linking();
    flags = strict_flags(experiments, fast);
  }
  if (!flags) return nullptr;
  Recipe strict = fast;
  append(strict.build.flags, *flags);
  const auto sources = experiments.restores(fast)
                           ? Subset()
                           : explain::sources_to_exchange(experiments, fast, strict);
  if (!sources) return nullptr;
  const std::array recipes{explain::mixed(fast, *sources, strict), pair.a, pair.b};
  if (!experiments.restores(recipes[0])) return nullptr;
  const std::vector<Timing> timings = time_in_turns(
      {true, true, false},
      [&](std::size_t k) { return experiments.run_slowly(recipes.at(k)).seconds; }, deadline);
  MixedBuild build{fast.build.flags, fast.linking(), *flags};
  for (std::size_t k = 0; const std::string& path : explain::shown_paths(experiments, *sources))
    build.files.emplace_back(path, pair.program.sources[(*sources)[k++]].language);
  for (const program::Source& source : pair.program.sources)
    build.languages.insert(source.language);
  return {{"flags", build.flags},
          {"link_flags", build.link_flags},
          {"strict_flags", build.strict_flags},
          {"files", explain::shown_paths(experiments, *sources)},
          {"of_files", pair.program.sources.size()},
          {"time", timings[0].json()},
          {"time_of_identical", timings[1].json()},
          {"time_of_variant", timings[2].json()},
          {"cmake", for_cmake(build)},
          {"make", for_make(build)}};
}

}  // namespace fpmatrix::study
