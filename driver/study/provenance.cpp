#include "driver/study/provenance.hpp"

#include <fmt/format.h>

namespace fpmatrix::study {

void add_provenance(Json& document, const StudyRequest& request, const StudySetup& setup) {
  Json& study = document["study"];
  if (request.is_resumed()) document["machine"]["missing_views"] = request.saved["missing_views"];
  if (request.shard.count > 0) {
    study["shard"] = {{"index", request.shard.index}, {"count", request.shard.count}};
  }
  if (request.stage == Stage::merge) study["merged_shards"] = request.saved_in.size();
  const Json& findings = document["findings"];
  const auto pending = std::count_if(findings.begin(), findings.end(),
                                     [](const Json& found) { return found.contains("pending"); });
  if (pending == 0) return;
  if (request.groups_only) {
    study["pending"] =
        "No cause was looked for. To finish, run the study again without --no-explain.";
    return;
  }
  if (request.is_out_of_time()) {
    study["pending"] = fmt::format(
        "The budget ended with {} left. To finish, run the study again; it reuses its builds.",
        counted(pending, "finding"));
    return;
  }
  const std::string resume = shell_join({"fpmatrix", "study", "--resume", request.output});
  const std::string remedy =
      study["input"] == "program"
          ? fmt::format(
                "run `{}` where the compilers and sources are, with a --launcher if the "
                "program must run elsewhere",
                resume)
          : fmt::format(
                "run `{0} --build-only` where the compilers and sources are, then `{0}` "
                "on the machine that ran the matrix",
                resume);
  study["pending"] = fmt::format("{} {} on builds that could not be made: {}. To finish, {}.",
                                 counted(pending, "finding"), pending == 1 ? "waits" : "wait",
                                 setup.why_no_builds, remedy);
}

}  // namespace fpmatrix::study
