#include "driver/attribute/undefined/faults.hpp"

#include "driver/attribute/flags/flag_choices.hpp"

namespace fpmatrix::explain {

Recipe FaultSearch::defined(const Recipe& recipe, const Strings& kinds) const {
  const auto& remedies = experiments.rules(recipe).defined;
  Strings flags;
  for (const std::string& kind : kinds) {
    if (remedies.contains(kind)) append(flags, remedies.at(kind));
  }
  return recipe.with(flags);
}

bool FaultSearch::agree_when_defined(const Suspect& suspect, const Strings& kinds) {
  return experiments.agree(defined(suspect.with, kinds), defined(suspect.without, kinds),
                           &suspect.moved);
}

bool FaultSearch::agree_when_patched(const Suspect& suspect, const pin::Patch& patch) {
  return !patch.files.empty() &&
         experiments.agree(edited_sources.patched(suspect.with, patch),
                           edited_sources.patched(suspect.without, patch), &suspect.moved);
}

bool FaultSearch::outlasts_strict_arithmetic(const Suspect& suspect) {
  const auto strict = [&](const Recipe& recipe) {
    Choices choices = strict_choices(recipe.build, experiments.program());
    // Without built-in functions, an optimiser also knows less about memory.
    if (code.calls(suspect.with, {}) == code.calls(suspect.without, {}))
      std::erase_if(choices, [](const Choice& choice) { return choice.flag == "-fno-builtin"; });
    const Choices sse = undo_choices(experiments, recipe, "double-rounding", {});
    return experiments.edit(recipe, choices + sse);
  };
  const std::array sides{strict(suspect.with), strict(suspect.without)};
  return !experiments.agree(sides[0], sides[1], &suspect.moved);
}

Diagnostics FaultSearch::in_user_files(Diagnostics found) const {
  Diagnostics kept;
  for (Diagnostic& one : found) {
    one.file = fs::weakly_canonical(experiments.program().folder / one.file);
    const bool outer_frame = !kept.empty() && kept.back().message == one.message &&
                             !has_text(one.message, "aliasing") && one.variable.empty();
    if (!is_system_file(one.file) && !outer_frame) kept.push_back(one);
  }
  return kept;
}

std::set<fs::path> FaultSearch::open_files() {
  const program::Built built = experiments.built(experiments.a());
  std::set<fs::path> files;
  for (const std::size_t source : experiments.open_sources())
    files.merge(users_files_of(experiments.program(), built, source));
  return files;
}

const Diagnostics& FaultSearch::sanitizer_findings() {
  if (sanitizer_findings_) return *sanitizer_findings_;
  sanitizer_findings_.emplace();
  // A flag such as -fwrapv turns a check off. If B lacks it, the fault is undefined there.
  Recipe plain = experiments.whole_a();
  const FlagRules& rules = experiments.rules(plain);
  if (rules.defined.contains("overflow") &&
      !contains(experiments.b().build.flags, rules.defined.at("overflow").front())) {
    plain.build.flags = without_flags(plain.build.flags, rules.defined.at("overflow"), rules);
  }
  for (const std::string& flags : experiments.rules(experiments.a()).sanitizers) {
    // Optimisation can remove the very operation that is undefined.
    const Recipe checked = plain.with({"-O0"}).with(shell_split(flags));
    if (!experiments.built(checked).ok()) continue;
    const program::Run run = experiments.run_slowly(checked);
    *sanitizer_findings_ = in_user_files(sanitizer_reports(run.errors));
    const bool has_worked = has_text(flags, "sanitize") && !has_text(run.errors, "Sanitizer");
    if (!sanitizer_findings_->empty() || has_worked) break;
  }
  return *sanitizer_findings_;
}

void FaultSearch::convict(Suspect& suspect, const Diagnostics& places,
                          const std::string& line_proof) const {
  constexpr std::size_t most_reports = 5;
  Cause& cause = suspect.cause;
  cause = {.mechanism = undefined_behaviour,
           .confirmed = true,
           .flags = cause.flags,
           .drop = cause.drop,
           .evidence = places.front().message,
           .line_proof = line_proof};
  for (const Diagnostic& one : places) {
    const BlamedLine line =
        blamed_line({one.file, one.line}, !line_proof.empty(), experiments.program().folder);
    const bool repeats = !cause.lines.empty() && cause.lines.back().line == line.line &&
                         cause.lines.back().file == line.file;
    if (repeats || cause.lines.size() == most_reports) continue;
    cause.lines.push_back(line);
    if (!contains(cause.files, line.file)) cause.files.push_back(line.file);
  }
}

}  // namespace fpmatrix::explain
