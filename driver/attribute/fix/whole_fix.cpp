#include "driver/attribute/fix/whole_fix.hpp"

#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/attribute/lines/narrowing.hpp"

namespace fpmatrix::explain {

namespace {

bool calls_vector_routines(const program::Built& built) {
  return std::any_of(built.binaries.begin(), built.binaries.end(), [](const fs::path& binary) {
    return has_text(read_file(binary), "libmvec.so");
  });
}

}  // namespace

Recipe with_settings(Recipe recipe, const RunSettings& settings) {
  program::Variables variables = recipe.launch.variables;
  for (const auto& [name, value] : settings.variables) {
    variables.erase(name);
    if (value) variables[name] = *value;
  }
  recipe.launch.launcher = settings.launcher.value_or(recipe.launch.launcher);
  return recipe.with_variables(variables);
}

Recipe with_fix(const ProgramExperiments& experiments, Recipe recipe, const Fix& fix) {
  recipe = with_settings(recipe, fix.settings);
  if (!experiments.has_sources()) return recipe;
  const auto fixed = [&](const Strings& flags) {
    Strings kept = without_flags(flags, fix.drop, experiments.rules(recipe));
    append(kept, fix.flags);
    return kept;
  };
  recipe.link_flags = fixed(recipe.linking());
  append(*recipe.link_flags, fix.link_flags);
  recipe.build.flags = fixed(recipe.build.flags);
  return recipe;
}

std::optional<WholeFix> quick_fix(ProgramExperiments& experiments, CodeView& code) {
  Strings permitted;
  for (const Choice& choice :
       choices_towards(experiments, code, experiments.whole_a(), experiments.whole_b())) {
    if (choice.is_switch() && choice.loosens) permitted.push_back(choice.mechanisms.front());
  }
  Choices strict = strict_choices(experiments.whole_b().build, experiments.program());
  std::erase_if(strict, [&](const Choice& choice) {
    if (choice.dropped || !choice.is_switch()) return !choice.dropped;
    // A broad flag undoes all of its mechanisms. Any other flag mainly undoes its first.
    const auto end = choice.broad ? choice.mechanisms.end() : choice.mechanisms.begin() + 1;
    return std::find_first_of(choice.mechanisms.begin(), end, permitted.begin(), permitted.end()) ==
           end;
  });
  // gfortran calls libmvec even when no flag permits it.
  if (calls_vector_routines(experiments.built(experiments.whole_b())) &&
      !calls_vector_routines(experiments.built(experiments.whole_a()))) {
    const Choices undo_list = undo_choices(experiments, experiments.whole_b(), "math-library", {});
    if (!undo_list.empty()) strict.push_back(undo_list.front());
  }
  const auto verified = [&]() -> std::optional<WholeFix> {
    const WholeFix fix{{appended_flags(strict), dropped_flags(strict)}};
    if (strict.empty() || !experiments.restores(with_fix(experiments, experiments.whole_b(), fix)))
      return std::nullopt;
    return fix;
  };
  if (auto fix = verified()) return fix;
  // The flag that stops flush-to-zero being linked in can be an -O level, so add it only if needed.
  for (const Choice& choice :
       choices_towards(experiments, code, experiments.whole_b(), experiments.whole_a())) {
    if (choice.phase != Phase::link) continue;
    strict.insert(strict.begin(), choice);
    return verified();
  }
  return std::nullopt;
}

Strings narrowest_scope(ProgramExperiments& experiments, const Fix& fix) {
  const std::size_t count = experiments.program().sources.size();
  if (count == 1 || !fix.link_flags.empty()) return {};
  const auto sources = sources_to_exchange(experiments, experiments.b(),
                                           with_fix(experiments, experiments.b(), fix));
  return sources && sources->size() < count ? shown_paths(experiments, *sources) : Strings();
}

void time_fix(ProgramExperiments& experiments, WholeFix& fix) {
  constexpr double shortest_run = 0.02;
  constexpr double seconds_for_each = 0.5;
  const Recipe& b = experiments.whole_b();
  const program::Run& first = experiments.run_of(b);
  // Starting CUDA takes a varying part of a second, whatever the kernels do.
  const bool is_mostly_start_up =
      experiments.program().has(program::Language::cuda) && first.seconds < 2;
  const bool ends_alike =
      first.finished && first.ending == experiments.run_of(experiments.a()).ending;
  if (b.build.compiler.is_cross()) {
    fix.why_not_timed = "B runs under an emulator";
    return;
  }
  if (!ends_alike || first.seconds < shortest_run || is_mostly_start_up) {
    fix.why_not_timed = ends_alike ? "the run is too short to time" : "B does not end as A does";
    return;
  }
  const std::array recipes{b, with_fix(experiments, b, fix)};
  const int runs = std::clamp(static_cast<int>(seconds_for_each / first.seconds), 2, 7);
  std::array<std::set<double>, 2> seconds;
  for (int run = 0; run < runs; ++run) {
    for (const int side : {0, 1})
      seconds[side].insert(experiments.run_slowly(recipes[side]).seconds);
  }
  fix.run_times = RunTimes{
      *seconds[0].begin(), *seconds[1].begin(), runs,
      *seconds[0].rbegin() < *seconds[1].begin() || *seconds[1].rbegin() < *seconds[0].begin()};
}

}  // namespace fpmatrix::explain
