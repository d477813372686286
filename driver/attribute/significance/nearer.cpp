#include "driver/attribute/significance/nearer.hpp"

#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/significance/allowance.hpp"
#include "driver/experiment/program/perturbed_build.hpp"
#include "driver/experiment/program/source_lines.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/source/wide_source.hpp"
#include "driver/subject/program/fields.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using namespace experiment;

/// Returns A, with all of the user's reals in long double.
Recipe in_long_double(ProgramExperiments& experiments) {
  const std::vector<program::Source>& sources = experiments.program().sources;
  Recipe recipe = experiments.whole_a();
  recipe.overlay.sources.resize(sources.size());
  Subset in_c = all_parts(sources.size());
  std::erase_if(in_c,
                [&](std::size_t i) { return sources[i].language == program::Language::fortran; });
  const std::vector<build::Outcome> texts = experiments.preprocessed(recipe, in_c);
  Digest identity;
  for (std::size_t k = 0; k < in_c.size(); ++k) {
    if (!texts[k].ok) throw Error("{}", texts[k].log);
    const program::Source& source = sources[in_c[k]];
    std::map<std::string, bool> known;
    const std::string text = promotion::in_long_double(texts[k].log, [&](const std::string& file) {
      const auto [entry, is_new] = known.try_emplace(file);
      if (is_new) entry->second = !is_system_file((source.folder / file).lexically_normal());
      return entry->second;
    });
    recipe.overlay.sources[in_c[k]].file = write_by_content(experiments.step_builder().folder(),
                                                            text, source.file.extension().c_str());
    identity.add(text);
  }
  recipe.overlay.id = identity.hex();
  if (in_c.size() == sources.size()) return recipe;
  return recipe.with(flag_rules(recipe.build.compiler, program::Language::fortran).wide_reals);
}

using Values = std::map<program::OutputPlace, long double>;

Values values_at(const Places& places, const AllDigits& outputs, const program::Run& run) {
  Values values;
  outputs.of_a().pair_numbers(
      run, [&](const program::OutputPlace& place, auto, std::string_view text) {
        const auto value = places.contains(place) ? program::finite_value(text) : std::nullopt;
        if (value) values[place] = *value;
      });
  return values;
}

/// `wide` has the values of the copy's ordinary run, and then of its perturbed runs.
Nearer count_nearer(const Values& of_b, const std::vector<Values>& wide,
                    const OutputNoise& noise_of_a) {
  Nearer nearer;
  for (const auto& [place, b] : of_b) {
    const OutputNoise::Number* a = noise_of_a.number_at(place);
    const auto has_it = [&at = place](const Values& values) { return values.contains(at); };
    ++nearer.undecided;
    if (a == nullptr || !std::all_of(wide.begin(), wide.end(), has_it)) continue;
    const long double truth = wide.front().at(place);
    long double unsettled = 0;
    for (const Values& values : wide)
      unsettled = std::max(unsettled, std::fabs(values.at(place) - truth));
    const long double error_of_a = std::fabs(a->value - truth);
    const long double error_of_b = std::fabs(b - truth);
    // A copy that is far from both builds computes something else, as when it depends on a format.
    const bool is_plausible =
        std::min(error_of_a, error_of_b) <=
        noise::beyond_spreads * std::max<long double>(a->floor.spread(), std::fabs(a->value - b));
    const long double margin =
        std::max(noise::within_spreads * unsettled, std::fabs(a->value - b) / 8);
    if (!is_plausible || std::fabs(error_of_a - error_of_b) <= margin) continue;
    --nearer.undecided;
    ++(error_of_a < error_of_b ? nearer.a : nearer.b);
  }
  if (nearer.a + nearer.b == 0)
    nearer.why_not_known = "in long double no output settles clearly on one side";
  return nearer;
}

}  // namespace

Nearer find_nearer(ProgramExperiments& experiments, const AllDigits& outputs,
                   const OutputNoise& noise_of_a, Deadline::Time deadline) {
  constexpr double usual_seconds = 4;
  constexpr double slowdown = 100;
  const double seconds = allowance(usual_seconds, deadline);
  const Strings seeds{PerturbedBuild::unperturbed, "1", "2", "3"};
  if (experiments.program().has(program::Language::cuda))
    return {.why_not_known = "a GPU has no long double"};
  if (2 * experiments.round_seconds() + slowdown * experiments.slowest_run().cpu_seconds > seconds)
    return {.why_not_known = "long double would take too long; a --budget allows more time"};
  std::vector<program::Run> runs;
  try {
    program::Limits limits = program::limits_from(experiments.slowest_run(), slowdown, 1);
    limits.cpu_seconds = seconds / static_cast<double>(seeds.size());
    runs = PerturbedBuild(experiments, in_long_double(experiments), assembly::Grain::fine)
               .run(seeds, limits, std::max(outputs.digits(), program::Digits::in_streams));
  } catch (const Error&) {
    return {.why_not_known = "the program does not build in long double"};
  }
  const Places differing = program::places_of(outputs.changes(outputs.of_b()));
  std::vector<Values> wide;
  for (const program::Run& run : runs) {
    if (!run.finished || run.crashed)
      return {.why_not_known = "the program does not finish in long double"};
    wide.push_back(values_at(differing, outputs, run));
  }
  return count_nearer(values_at(differing, outputs, outputs.of_b()), wide, noise_of_a);
}

}  // namespace fpmatrix::explain
