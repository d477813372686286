#include <cfloat>
#include <regex>

#include "driver/attribute/lines/line_edits.hpp"
#include "driver/attribute/runs/parallel_causes.hpp"
#include "driver/attribute/undefined/faults.hpp"
#include "support/resources.hpp"

namespace fpmatrix::explain {
namespace {

bool is_in_fortran(const fs::path& file) {
  return program::language_of(file) == program::Language::fortran;
}

/// Returns the user's lines in ThreadSanitizer's reports on the recipe.
Diagnostics reported_races(const ParallelRuns& runs, const FaultSearch& search,
                           const Recipe& recipe) {
  ProgramExperiments& experiments = runs.experiments;
  Recipe checked = recipe.with({"-O0", "-fsanitize=thread"});
  const program::Built plain = experiments.built(recipe);
  const std::string binary = read_file(plain.binaries.back());
  // The order of OpenMP's tasks is not known to the sanitizer, which would report races among them.
  if (has_text(binary, "GOMP_task") || recipe.build.compiler.is_cuda()) return {};
  if (has_text(binary, "GOMP_")) {
    const fs::path source = resource_path("kernels/runners/openmp_order.c");
    const Build build{recipe.build.compiler,
                      {"-fPIC", "-x", "c", "-c", source, "-o", build::output_word}};
    build::Builder builder = experiments.step_builder();
    checked.overlay.link_inputs = {
        builder.add({"openmp order.o", build.words(), {source}, build.compiler.identity}), "-ldl"};
    builder.build("");
  }
  if (!experiments.built(checked).ok()) return {};
  // The sanitizer cannot start if addresses are as random as newer kernels make them.
  const Strings launcher{"env", "TSAN_OPTIONS=ignore_noninstrumented_modules=1", "setarch", "-R"};
  Diagnostics found;
  for (const Diagnostics& access : race_reports(experiments.run_slowly(checked, launcher).errors)) {
    const Diagnostics own = search.in_user_files(access);
    if (!own.empty() && !contains(found, own.front())) found.push_back(own.front());
  }
  return found;
}

/// Returns a patch with which only one thread at a time runs each of the lines.
pin::Patch with_locks(const Diagnostics& races, const fs::path& folder) {
  std::map<pin::Line, std::string> texts;
  for (const Diagnostic& race : races) {
    const std::string line = lines_of_file(race.file).at(race.line - 1);
    texts[{race.file, race.line}] =
        is_in_fortran(race.file)
            ? fmt::format("!$omp critical (fpm_lock)\n{}\n!$omp end critical (fpm_lock)", line)
            : fmt::format(
                  "{{ static char fpm_lock; while (__atomic_test_and_set(&fpm_lock, 2)) {{}} {}\n"
                  "__atomic_clear(&fpm_lock, 3); }}",
                  line);
  }
  return replacing(texts, "", folder);
}

/// Returns a patch with which one thread runs the OpenMP region above each of the lines.
pin::Patch with_serial_regions(const Diagnostics& races, const fs::path& folder) {
  static const std::regex directive(
      R"(^\s*(#\s*pragma\s+omp|[!c*]\$omp)\s+parallel(\s+(for|do|sections|workshare)\b(\s+simd)?)?)",
      std::regex::icase);
  std::map<pin::Line, std::string> texts;
  for (const Diagnostic& race : races) {
    const Strings lines = lines_of_file(race.file);
    for (int above = race.line; above > 0; --above) {
      const std::string& line = lines.at(above - 1);
      if (line.size() > 1000 || !std::regex_search(line, directive)) continue;
      texts[{race.file, above}] = std::regex_replace(
          line, directive, is_in_fortran(race.file) ? "$& if(.false.)" : "$& if(0)");
      break;
    }
  }
  return replacing(texts, "", folder);
}

/// Returns the largest relative difference at the outputs among a few runs of the recipes.
double spread_of(const ParallelRuns& runs, const std::vector<Recipe>& recipes) {
  constexpr int repeats = 6;
  std::optional<Changes> first;
  double spread = 0;
  for (const Recipe& recipe : recipes) {
    if (!runs.experiments.built(recipe).ok()) return HUGE_VAL;
    for (int turn = 0; turn < (runs.are_unstable ? repeats : 1); ++turn) {
      const program::Run run = runs.experiments.run_slowly(recipe);
      if (!run.finished || run.crashed) return HUGE_VAL;
      const Changes changes =
          program::only_at(runs.experiments.comparison().changes(run), runs.outputs);
      if (!first) first = changes;
      for (const program::OutputPlace& place : program::disagreements(*first, changes))
        spread = std::max({spread, program::distance_at(place, *first, changes), DBL_EPSILON});
    }
  }
  return spread;
}

/// Returns a relative difference that the order of a reduction is not expected to reach.
double most_moved_by_order(const ParallelRuns& runs) {
  for (const code::Instruction& one : runs.code.whole(runs.recipes.back()).instructions) {
    if (one.format_bits == 32 && one.operation >= code::Operation::add &&
        one.operation <= code::Operation::divide)
      return 1e-3;
  }
  return 1e-9;
}

}  // namespace

std::optional<Cause> find_race(const ParallelRuns& runs) {
  runs.experiments.progress().begin_stage("looking for a race");
  FaultSearch search(runs.experiments, runs.code, runs.edited_sources);
  Diagnostics races;
  for (auto recipe = runs.recipes.rbegin(); recipe != runs.recipes.rend() && races.empty();
       ++recipe)
    races = reported_races(runs, search, *recipe);
  if (races.empty()) return std::nullopt;
  const fs::path& folder = runs.experiments.program().folder;
  // Once the race is gone, the order of the additions may still move the last bits.
  constexpr double least_shrinking = 1000;
  const double before = std::min(spread_of(runs, runs.recipes), program::Change::not_comparable);
  const auto is_cured_by = [&](const pin::Patch& patch) {
    std::vector<Recipe> patched;
    patched.reserve(runs.recipes.size());
    for (const Recipe& recipe : runs.recipes)
      patched.push_back(runs.edited_sources.patched(recipe, patch));
    return !patch.files.empty() && before > 0 &&
           spread_of(runs, patched) <= before / least_shrinking;
  };
  std::string proof =
      "letting one thread at a time run only this, in a scratch copy, removes the difference";
  auto needed = minimal_items(races, [&](const Diagnostics& some, const Diagnostics*) {
    return is_cured_by(with_locks(some, folder));
  });
  // One thread also hides a steady dependence on the number of threads, and any order of
  // operations. Neither is a race.
  if (!needed && runs.are_unstable && before > most_moved_by_order(runs) &&
      is_cured_by(with_serial_regions(races, folder))) {
    needed = races;
    proof =
        "running only the parallel region around this on one thread, in a scratch copy, removes "
        "the difference";
  }
  Suspect suspect;
  search.convict(suspect, needed.value_or(races), needed ? proof : "");
  suspect.cause.confirmed = needed.has_value();
  return suspect.cause;
}

}  // namespace fpmatrix::explain
