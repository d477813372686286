#include "driver/attribute/program/explain.hpp"

#include "driver/attribute/fix/whole_patch.hpp"
#include "driver/attribute/lines/narrowing.hpp"
#include "driver/attribute/program/cause_search.hpp"
#include "driver/attribute/program/excerpts.hpp"
#include "driver/attribute/program/notes.hpp"
#include "driver/attribute/runs/run_causes.hpp"
#include "driver/attribute/runs/run_search.hpp"
#include "driver/attribute/significance/weighing.hpp"
#include "driver/experiment/program/all_digits.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

/// The search is repeated if more noise shows up after it. Builds are cached, so that is cheap.
constexpr int most_rounds = 3;

/// A program with a shorter round than this gets its whole answer soon, and needs no early parts.
constexpr double shortest_slow_round = 1;

/// Puts the parts of one answer together.
class Explainer {
 public:
  Explainer(const ExplainRequest& request, ProgramExperiments& experiments)
      : request_(request),
        experiments_(experiments),
        code_(experiments),
        proved_(request, experiments),
        weighing_(experiments, request.deadline) {
    weighing_.is_patient = request.needs_verdict;
  }

  Explanation run() {
    std::optional<Explanation> answer;
    try {
      const Deadline deadline(request_.deadline);
      answer = experiments_.a().launch == experiments_.b().launch && experiments_.has_sources()
                   ? search()
                   : search_two_runs();
      if (!answer->complete) throw Interrupted();
      if (answer->verdict == "identical") require_sound_agreement(experiments_);
      if (request_.weighs) weighing_.complete(request_.needs_verdict ? nullptr : &code_, *answer);
    } catch (const Interrupted&) {
      const Explanation partial = proved_.explanation();
      if (answer) answer->complete = answer->verdict == "identical";
      if (!answer) answer = partial;
      if (answer->verdict == "identical") require_sound_agreement(experiments_);
      if (request_.weighs && !answer->significance)
        answer->significance =
            partial.significance.value_or(Significance{.reason = "the search was ended early"});
    }
    return *answer;
  }

 private:
  Explanation search() {
    if (is_slow() && request_.finds_lines) offer_quick_fix(experiments_, code_, proved_);
    const std::optional<Subset> sources = narrow_to_sources(experiments_);
    experiments_.narrow_to(sources);
    Strings files = shown_paths(experiments_, sources.value_or(Subset()));
    proved_.set_files(files);
    std::optional<Explanation> found = search_open_sources();
    if (!found) {
      experiments_.narrow_to(std::nullopt);
      proved_.set_files(files = {});
      found = search_open_sources();
    }
    found->narrowed_to = files;
    add_run_time_evidence(experiments_, found->causes);
    add_common_fields(experiments_, *found);
    return *found;
  }

  Explanation search_two_runs() {
    const BuildSearch search_builds = [&](const Recipe& a, const Recipe& b) {
      ExplainRequest part = request_;
      part.a = a;
      part.b = b;
      part.weighs = part.joins_patches = false;
      part.on_progress = nullptr;
      if (!part.saved_runs.empty()) part.saved_runs += "-" + a.key() + b.key();
      return explain(part, experiments_.scratch());
    };
    Explanation found;
    for (int round = 1; round <= most_rounds; ++round) {
      found = search_runs(experiments_, code_, proved_, search_builds);
      experiments_.progress().begin_stage("running A and B again");
      if (found.differences.count == 0 || !found.complete || !experiments_.find_more_noise()) break;
    }
    EditedSources edited_sources(experiments_);
    if (request_.joins_patches) join_patches(experiments_, edited_sources, found);
    for (const std::string& note : notes_on_runs(experiments_, code_)) {
      if (!contains(found.notes, note)) found.notes.push_back(note);
    }
    add_common_fields(experiments_, found);
    return found;
  }

  /// Runs the search, and repeats it if more noise shows up. Returns nothing if the open sources
  /// are too few to explain the difference.
  std::optional<Explanation> search_open_sources() {
    const auto weigh_early = [&] {
      if (request_.weighs && request_.finds_lines && is_slow())
        proved_.set_significance(weighing_.weigh_early(proved_.explanation()));
    };
    EditedSources edited_sources(experiments_);
    std::optional<Explanation> result;
    for (int round = 1; round <= most_rounds; ++round) {
      result = search_for_causes(experiments_, code_, edited_sources, proved_,
                                 {request_.host_against_device, weigh_early, request_.finds_lines});
      if (!result) return std::nullopt;
      experiments_.progress().begin_stage("running A and B again");
      if (result->differences.count == 0 || !experiments_.find_more_noise()) break;
    }
    if (request_.joins_patches) join_patches(experiments_, edited_sources, *result);
    append(result->notes, notes_on_runs(experiments_, code_));
    return result;
  }

  [[nodiscard]] bool is_slow() const { return experiments_.round_seconds() > shortest_slow_round; }

  const ExplainRequest& request_;
  ProgramExperiments& experiments_;
  CodeView code_;
  PartialAnswer proved_;
  Weighing weighing_;
};

}  // namespace

Explanation explain(const ExplainRequest& request, const fs::path& scratch) {
  if (request.shows_all_digits) {
    ExplainRequest widened = request;
    widened.shows_all_digits = false;
    widened.program.digits = digits_that_can_be_shown(request, scratch);
    return explain(widened, scratch);
  }
  ProgramExperiments experiments(request, scratch);
  Explanation answer = Explainer(request, experiments).run();
  answer.excerpts = excerpts_for(answer, request.program.folder);
  if (experiments.runs_reused() > 0) {
    answer.notes.push_back(fmt::format(
        "{} not repeated but read from the output folder, as A and B still print the same",
        counted(experiments.runs_reused(), "run") +
            (experiments.runs_reused() == 1 ? " was" : " were")));
  }
  return answer;
}

}  // namespace fpmatrix::explain
