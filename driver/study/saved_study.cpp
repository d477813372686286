#include "driver/study/saved_study.hpp"

#include "driver/report/results/document.hpp"
#include "driver/study/common_json.hpp"
#include "driver/subject/backend/steps.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {

constexpr int saved_study_format = 1;

fs::path saved_study_file(const fs::path& output) {
  return output / "work/study.json";
}

Json load_saved_study(const fs::path& output) {
  if (!fs::exists(saved_study_file(output))) {
    throw Error("{} holds no study to resume; `study --build-only` or `--shard` leaves one",
                output.string());
  }
  Json saved = read_json(saved_study_file(output));
  if (!saved.is_object() || !saved.contains("release")) {
    throw Error("{} is not a saved study; build the study again",
                saved_study_file(output).string());
  }
  // The first release wrote no `format`.
  if (saved.value("format", Json(1)) != Json(saved_study_format)) {
    throw Error(
        "{} was written by the later fpmatrix {}; use that release, or build the study again",
        saved_study_file(output).string(), dump_json(saved["release"]));
  }
  return saved;
}

bool is_to_be_saved(const StudyRequest& request) {
  return request.is_resumed() || request.stage != Stage::whole || request.shard.count > 0;
}

void save_study(const StudyRequest& request, const StudySetup& setup, const SourceDigests& sources,
                Json work) {
  Json saved = {{"release", FPMATRIX_VERSION},
                {"format", saved_study_format},
                {"command", request.command},
                {"matrix", setup.matrix_name},
                {"compilers", Json::array()},
                {"plan", ids_of(setup.plan)},
                {"precision_limits", Json::array()},
                {"target_sm", backend::native_sm(setup.machine)},
                {"missing_views", results::missing_views()},
                {"sources", sources},
                {"shard", {request.shard.index, request.shard.count}},
                {"finished", request.stage != Stage::build_only}};
  for (const toolchain::Compiler& it : setup.compilers) {
    saved["compilers"].push_back(
        {it.id, it.family, it.version, it.banner, it.path, it.identity, it.on_gpu, it.fixed_flags});
  }
  for (const auto& [variant, precisions] : setup.precision_limits) {
    saved["precision_limits"].push_back(Json::array({variant.id(), precisions}));
  }
  for (const char* key : {"missing_views", "sources", "ran_on"}) {
    if (request.saved.contains(key)) saved[key] = request.saved[key];
  }
  if (request.stage != Stage::build_only) saved["ran_on"] = toolchain::machine_facts(setup.machine);
  saved["work"] = std::move(work);
  write_file(saved_study_file(request.output), dump_json(saved));
}

}  // namespace fpmatrix::study
