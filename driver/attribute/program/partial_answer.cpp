#include "driver/attribute/program/partial_answer.hpp"

#include "driver/attribute/program/wording.hpp"

namespace fpmatrix::explain {

void add_common_fields(ProgramExperiments& experiments, Explanation& explanation) {
  explanation.a = experiments.whole_a().build;
  explanation.b = experiments.whole_b().build;
  explanation.launches = {experiments.a().launch, experiments.b().launch};
  explanation.masked = experiments.describe_noise(experiments.noise().incidental);
  explanation.builds = experiments.has_sources() ? experiments.build_count() : 0;
  explanation.compilations = experiments.compilation_count();
}

PartialAnswer::PartialAnswer(const ExplainRequest& request, ProgramExperiments& experiments)
    : request_(request), experiments_(experiments) {
  begin_search();
}

void PartialAnswer::begin_search() {
  experiments_.set_aside({});
  causes_.clear();
  has_all_causes_ = is_restored_ = false;
  add_common_fields(experiments_, known_);
  known_.differences = experiments_.describe(
      experiments_.b(), program::places_of(*experiments_.changes(experiments_.b())));
  known_.unstable = experiments_.describe_noise(experiments_.noise().results);
  if (known_.differences.count > 0) announce(differences_sentence(known_.differences));
}

void PartialAnswer::set_fix(const WholeFix& fix) {
  known_.fix = fix;
  announce(fmt::format("fix: {} (verified)", fix_sentence(fix)));
}

void PartialAnswer::set_significance(const Significance& significance) {
  known_.significance = significance;
  announce(fmt::format("{}: {}", noise::verdict_name(significance.verdict), significance.reason));
}

void PartialAnswer::add_finished_cause(const Cause& cause) {
  causes_[causes_.size()] = cause;
  if (cause.confirmed) announce(fmt::format("{}: {}", cause.mechanism, cause.evidence));
}

void PartialAnswer::set_files(const Strings& files) {
  known_.narrowed_to = files;
  if (!files.empty()) announce("the difference lies within " + first_of(files, 4));
}

void PartialAnswer::add_cause(const Suspect& suspect) {
  Cause& cause = causes_[suspect.id] = suspect.cause;
  const Changes moved = program::only_at(*experiments_.changes(experiments_.b()), suspect.moved);
  cause.outputs = experiments_.describe(experiments_.b(), program::places_of(moved));
  if (cause.flags.empty() && cause.drop.empty()) return;
  announce(fmt::format("{}: {}, and a difference starts",
                       cause.confirmed ? cause.mechanism : "flags",
                       edit_sentence('A', cause.flags, cause.drop)));
}

void PartialAnswer::set_causes(const Suspects& suspects, bool are_restored) {
  causes_.clear();
  for (const Suspect& suspect : suspects) add_cause(suspect);
  has_all_causes_ = true;
  is_restored_ = are_restored;
}

void PartialAnswer::update_places(const Suspect& suspect) {
  if (!causes_.contains(suspect.id)) return;
  Cause& cause = causes_.at(suspect.id);
  const Cause& now = suspect.cause;
  if (suspect.settled) {
    cause.mechanism = now.mechanism;
    cause.evidence = now.evidence;
    cause.confirmed = now.confirmed;
  }
  cause.files = now.files;
  cause.functions = now.functions;
  cause.lines = now.lines;
  cause.ranked_by = now.ranked_by;
  cause.untried_lines = now.untried_lines;
  cause.line_proof = now.line_proof;
  if (suspect.is_ranked) return;
  for (const pin::Line& line : suspect.lines) {
    cause.lines.push_back(blamed_line(line, true, experiments_.program().folder));
  }
}

std::string PartialAnswer::label_of(const Suspect& suspect) const {
  const bool is_named = causes_.contains(suspect.id) && causes_.at(suspect.id).confirmed;
  return is_named ? causes_.at(suspect.id).mechanism : shell_join(suspect.cause.flags);
}

void PartialAnswer::announce_files(const Suspect& suspect) {
  update_places(suspect);
  if (suspect.cause.files == known_.narrowed_to) return;
  announce(fmt::format("files of {}: {}", label_of(suspect), first_of(suspect.cause.files, 4)));
}

void PartialAnswer::announce_functions(const Suspect& suspect) {
  update_places(suspect);
  Strings names;
  for (const BlamedFunction& function : suspect.cause.functions) names.push_back(function.name);
  if (names.empty()) return;
  announce(fmt::format("functions of {}: {}", label_of(suspect), first_of(names, 3)));
}

void PartialAnswer::announce_lines(const Suspect& suspect) {
  update_places(suspect);
  if (!causes_.contains(suspect.id) || causes_.at(suspect.id).lines.empty()) return;
  Strings places;
  for (const BlamedLine& line : causes_.at(suspect.id).lines) {
    places.push_back(fmt::format("{}:{}", line.file, line.line));
  }
  announce(fmt::format("lines of {}: {}", label_of(suspect), first_of(places, 3)));
}

Explanation PartialAnswer::explanation() const {
  Explanation answer = known_;
  answer.complete = false;
  answer.builds = experiments_.build_count();
  answer.compilations = experiments_.compilation_count();
  answer.notes = experiments_.program().notes;
  for (const auto& [id, cause] : causes_) {
    Cause& shown = answer.causes.emplace_back(cause);
    shown.confirmed &= is_restored_ || known_.fix || !shown.lines.empty() ||
                       shown.mechanism == undefined_behaviour;
  }
  const auto any = [&](const auto& test) {
    return std::any_of(answer.causes.begin(), answer.causes.end(), test);
  };
  if (any([](auto& cause) { return cause.confirmed && cause.mechanism == undefined_behaviour; })) {
    answer.verdict = undefined_behaviour;
  } else if (answer.differences.count > 0) {
    const bool is_explained = has_all_causes_ && is_restored_ && !answer.causes.empty() &&
                              !any([](auto& cause) { return !cause.confirmed; });
    answer.verdict = is_explained ? "explained" : unexplained;
  } else if (answer.unstable.count > 0) {
    answer.verdict = "nondeterministic";
  } else {
    // Equal builds do not show that the host and the device agree.
    answer.verdict = request_.host_against_device ? unexplained : "identical";
    answer.complete = answer.verdict == "identical";
  }
  return answer;
}

void PartialAnswer::announce(const std::string& fact) {
  if (!announced_.insert(fact).second) return;
  experiments_.progress().announce(fact);
  if (request_.on_progress) request_.on_progress(explanation());
}

}  // namespace fpmatrix::explain
