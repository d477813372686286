#include "driver/attribute/program/explain.hpp"

#include "driver/attribute/fix/whole_patch.hpp"
#include "driver/attribute/lines/narrowing.hpp"
#include "driver/attribute/program/cause_search.hpp"
#include "driver/attribute/program/excerpts.hpp"
#include "driver/attribute/program/notes.hpp"
#include "driver/attribute/significance/weighing.hpp"
#include "driver/experiment/program/all_digits.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

/// The search is repeated if more noise shows up after it. Builds are cached, so that is cheap.
constexpr int most_rounds = 3;

/// Runs the search, and repeats it if more noise shows up. Returns nothing if the open sources are
/// too few to explain the difference.
std::optional<Explanation> search_open_sources(const ExplainRequest& request,
                                               ProgramExperiments& experiments, CodeView& code,
                                               PartialAnswer& proved) {
  EditedSources edited_sources(experiments);
  std::optional<Explanation> result;
  for (int round = 1; round <= most_rounds; ++round) {
    result =
        search_for_causes(experiments, code, edited_sources, proved, request.host_against_device);
    if (!result) return std::nullopt;
    experiments.progress().begin_stage("running A and B again");
    if (result->differences.count == 0 || !experiments.find_more_noise()) break;
  }
  if (request.joins_patches) join_patches(experiments, edited_sources, *result);
  append(result->notes, notes_on_runs(experiments, code));
  return result;
}

Explanation search(const ExplainRequest& request, ProgramExperiments& experiments, CodeView& code,
                   PartialAnswer& proved) {
  // A faster program with one cause gets its narrowest fix soon enough without a quick fix.
  constexpr double shortest_round_for_quick_fix = 1;
  if (experiments.round_seconds() > shortest_round_for_quick_fix)
    offer_quick_fix(experiments, code, proved);
  const std::optional<Subset> sources = narrow_to_sources(experiments);
  experiments.narrow_to(sources);
  Strings files = shown_paths(experiments, sources.value_or(Subset()));
  proved.set_files(files);
  std::optional<Explanation> found = search_open_sources(request, experiments, code, proved);
  if (!found) {
    experiments.narrow_to(std::nullopt);
    proved.set_files(files = {});
    found = search_open_sources(request, experiments, code, proved);
  }
  found->narrowed_to = files;
  add_common_fields(experiments, *found);
  return *found;
}

Explanation search_and_weigh(const ExplainRequest& request, ProgramExperiments& experiments) {
  PartialAnswer proved(request, experiments);
  CodeView code(experiments);
  std::optional<Explanation> answer;
  try {
    const Deadline deadline(request.deadline);
    answer = search(request, experiments, code, proved);
    if (answer->verdict == "identical") require_sound_agreement(experiments);
    experiments.narrow_to(std::nullopt);
    if (request.weighs) add_significance(experiments, code, request.deadline, *answer);
  } catch (const Interrupted&) {
    if (answer) answer->complete = answer->verdict == "identical";
    if (!answer) answer = proved.explanation();
    if (answer->verdict == "identical") require_sound_agreement(experiments);
    if (request.weighs && !answer->significance)
      answer->significance = {.reason = "the search was ended early"};
  }
  return *answer;
}

}  // namespace

Explanation explain(const ExplainRequest& request, const fs::path& scratch) {
  if (request.shows_all_digits) {
    ExplainRequest widened = request;
    widened.shows_all_digits = false;
    widened.program.digits = digits_that_can_be_shown(request, scratch);
    return explain(widened, scratch);
  }
  ProgramExperiments experiments(request, scratch);
  Explanation answer = search_and_weigh(request, experiments);
  if (request.weighs) answer.excerpts = excerpts_for(answer, request.program.folder);
  if (experiments.runs_reused() > 0) {
    answer.notes.push_back(fmt::format(
        "{} not repeated but read from the output folder, as A and B still print the same",
        counted(experiments.runs_reused(), "run") +
            (experiments.runs_reused() == 1 ? " was" : " were")));
  }
  return answer;
}

}  // namespace fpmatrix::explain
