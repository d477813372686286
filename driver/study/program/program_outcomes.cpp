#include "driver/study/program/program_outcomes.hpp"

#include "driver/report/explanation/explanation_json.hpp"
#include "driver/subject/program/fields.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::study {
namespace {

constexpr std::size_t output_lines_kept = 40;

std::string digest_of(const program::Changes& changes) {
  StoredDigest digest;
  for (const auto& [place, value, relative] : changes) {
    digest.add(fmt::format("{} {} {} {}", place.stream, place.line, place.field, value));
  }
  return digest.hex();
}

/// Returns the line with "*" in place of anything that changes between runs, and with every NaN
/// spelled "nan".
std::string steady_text(std::string_view line, program::OutputPlace place,
                        const program::Noise& noise) {
  const auto moves = [&](int field) {
    place.field = field;
    return noise.incidental.contains(place) || noise.results.contains(place);
  };
  if (moves(program::OutputPlace::text)) return "*";
  const std::string undated = moves(program::OutputPlace::date_words)
                                  ? program::without_date_words(line, "*")
                                  : std::string(line);
  line = undated;
  const program::Fields fields = program::split_fields(line);
  std::string text;
  std::size_t done = 0;
  for (int field = 0; const std::string_view number : fields.numbers) {
    const std::size_t start = number.data() - line.data();
    text += line.substr(done, start - done);
    text += moves(field++) ? "*" : program::same_number(number, "nan", 0) ? "nan" : number;
    done = start + number.size();
  }
  text += line.substr(done);
  // Collapse runs of spaces, because a timing's padding depends on its width.
  const auto both_blank = [](char a, char b) { return a == ' ' && b == ' '; };
  text.erase(std::unique(text.begin(), text.end(), both_blank), text.end());
  return std::string(trim(text));
}

}  // namespace

Json outcome_of_run(experiment::ProgramExperiments& experiments, const program::Recipe& recipe) {
  Json outcome = {{"status", "ran"}, {"result", digest_of(*experiments.changes(recipe))}};
  const program::Run& run = experiments.run_of(recipe);
  if (!run.succeeded) outcome["failure"] = run.ending;
  if (!run.finished || run.crashed) {
    outcome["status"] = run.timed_out ? "timed-out" : "crashed";
    outcome["reason"] = run.ending;
  } else if (!experiments.noise().results.empty()) {
    outcome["status"] = "nondeterministic";
    outcome["reason"] = "some results move between runs of one build, and are left out";
  }
  return outcome;
}

Json describe_output(experiment::ProgramExperiments& experiments, const program::Recipe& recipe,
                     const program::ComparisonOptions& options) {
  const program::Run& run = experiments.run_of(recipe);
  const program::Comparison own(run, experiments.program().output_files, options);
  StoredDigest digest;
  digest.add(run.finished ? run.ending : "");
  Strings start;
  for (int stream = 0; const auto& lines : own.lines()) {
    for (const auto& [number, line] : lines) {
      const std::string text = steady_text(line, {stream, number}, experiments.noise());
      digest.add(text);
      if (start.size() < output_lines_kept) start.push_back(text.substr(0, 200));
    }
    ++stream;
  }
  const auto outputs =
      experiments.describe(recipe, program::places_of(*experiments.changes(recipe)));
  return {{"outputs", explain::ranked_outputs_json(outputs)},
          {"output_digest", digest.hex()},
          {"output_start", start}};
}

}  // namespace fpmatrix::study
