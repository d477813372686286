#include "driver/study/saved_study.hpp"

#include <regex>

#include "driver/backend/steps.hpp"
#include "driver/probe/optional.hpp"
#include "driver/results/document.hpp"
#include "driver/run/jobs.hpp"
#include "driver/study/case_json.hpp"
#include "driver/support/digest.hpp"
#include "driver/support/error.hpp"
#include "driver/support/shortcuts.hpp"

namespace fpmatrix::study {
namespace {

bool is_same_folder(const fs::path& one, const fs::path& other) {
  return fs::weakly_canonical(one / "work") == fs::weakly_canonical(other / "work");
}

/// Follow-ups must be built just as the matrix was.
std::string why_no_builds(const Json& saved, const Setting& setting) {
  if (!find_program("ninja")) return "Ninja is not installed";
  std::set<const probe::Compiler*> used;
  for (const plan::Configuration& planned : setting.plan) used.insert(&planned.compiler());
  for (const probe::Compiler* compiler : used) {
    const std::string path = compiler->path;
    if (!fs::exists(path)) return path + " is missing";
    if (probe::names_library(path)) continue;
    if (probe::identify_compiler(path).identity != compiler->identity) {
      return path + " is not the compiler that built the matrix, or has other modules loaded";
    }
  }
  const Json missing = results::missing_views();
  const auto is_for_gpu = [](const probe::Compiler* compiler) { return compiler->on_gpu; };
  for (const auto& view : missing.items()) {
    const bool is_read = view.key() == "x86" || std::any_of(used.begin(), used.end(), is_for_gpu);
    if (is_read && !saved.at("missing_views").contains(view.key())) {
      return view.value().get<std::string>() + " is not installed";
    }
  }
  const std::string typed_in = saved.at("command").at("folder");
  if (!saved.at("work").contains("kernels") && !fs::exists(typed_in))
    return typed_in + " is missing";
  for (const auto& source : saved.at("sources").items()) {
    std::error_code unreadable;
    if (!fs::exists(source.key(), unreadable)) return source.key() + " is missing";
    if (source.value() != Digest().add(read_file(source.key())).hex()) {
      return source.key() + " has changed";
    }
  }
  return {};
}

std::string hardware_of(const probe::Machine& machine) {
  return machine.cpu + (machine.gpu ? " with " + machine.gpu->name : "");
}

/// A slip on the login node must not cost the results of a GPU node.
void protect_other_machines_results(const Request& request, const probe::Machine& machine) {
  if (!request.saved.contains("ran_on") || !is_same_folder(request.saved_in[0], request.output)) {
    return;
  }
  const std::string earlier = hardware_of(probe::machine_with(request.saved["ran_on"]));
  if (earlier == hardware_of(machine)) return;
  throw Error(
      "{} holds results from {}, and this run would be on {}. Add --build-only to build what "
      "those results wait for, --launcher to run there, or -o to keep both",
      request.output, earlier, hardware_of(machine));
}

void bring_work(const fs::path& from, const fs::path& to) {
  const std::regex product(R"([0-9a-f]{16}(\.\w+)?)");
  for (const auto& entry : fs::directory_iterator(from)) {
    const fs::path name = entry.path().filename();
    if (name.extension() == ".runs") {
      run::merge_journal(entry.path(), to / name);
    } else if (std::regex_match(name.string(), product)) {
      share_file(entry.path(), to / name);
    }
  }
}

}  // namespace

fs::path saved_study_file(const fs::path& output) {
  return output / "work/study.json";
}

Json load_saved_study(const fs::path& output) {
  if (!fs::exists(saved_study_file(output))) {
    throw Error("{} holds no study to resume; `study --build-only` or `--shard` leaves one",
                output.string());
  }
  Json saved = read_json(saved_study_file(output));
  if (!saved.is_object() || saved["release"] != Json(FPMATRIX_VERSION)) {
    throw Error("{} was not written by fpmatrix " FPMATRIX_VERSION "; build the study again",
                saved_study_file(output).string());
  }
  return saved;
}

fs::path saved_file(const fs::path& work, const std::string& name) {
  if (fs::exists(work / name)) return work / name;
  throw Error("{} is missing: copy all of the folder, or build the study again",
              (work / name).string());
}

void restore_setting(const Request& request, Setting& setting) {
  const Json& saved = request.saved;
  for (const Json& it : saved.at("compilers")) {
    setting.compilers.push_back(
        {it.at(0), it.at(1), it.at(2), it.at(3), it.at(4).get<std::string>(), it.at(5), it.at(6)});
  }
  const auto variant = [&](const std::string& id) {
    return plan::parse_variant(id, setting.compilers, plan::catalog());
  };
  setting.matrix_name = saved.at("matrix");
  for (const Json& id : saved.at("plan")) setting.plan.push_back(variant(id));
  for (const Json& limit : saved.at("precision_limits")) {
    setting.precision_limits[variant(limit.at(0))] = limit.at(1);
  }
  if (request.stage == Stage::merge) {
    setting.machine = probe::machine_with(saved.at("ran_on"));
    setting.why_no_builds = "no shard made them";
  } else {
    setting.why_no_builds = why_no_builds(saved, setting);
    if (request.stage == Stage::build_only && !setting.why_no_builds.empty()) {
      throw Error("nothing can be built here: {}", setting.why_no_builds);
    }
    setting.machine = probe::probe_machine(request.launcher);
    if (request.stage == Stage::whole) protect_other_machines_results(request, setting.machine);
  }
  setting.machine.target_sm = saved.at("target_sm");
}

Workplace::Workplace(const Request& request) : folder_(request.output) {
  const auto is_here = [&](const fs::path& folder) {
    return is_same_folder(folder, request.output);
  };
  // The files that an earlier study names are about to change.
  if (std::none_of(request.saved_in.begin(), request.saved_in.end(), is_here)) {
    fs::remove(saved_study_file(request.output));
  }
  if (!takes_shortcuts && !request.is_resumed()) {
    for (const auto& entry : fs::directory_iterator(request.work_folder())) {
      // A project has just been read into its folder.
      if (!contains(Strings{"lock", "project"}, entry.path().filename()))
        fs::remove_all(entry.path());
    }
  }
  for (const fs::path& folder : request.saved_in) {
    if (!is_here(folder)) bring_work(folder / "work", request.work_folder());
  }
}

bool is_to_be_saved(const Request& request) {
  return request.is_resumed() || request.stage != Stage::whole || request.shard.count > 0;
}

void save_study(const Request& request, const Setting& setting, const SourceDigests& sources,
                Json work) {
  Json saved = {{"release", FPMATRIX_VERSION},
                {"command", request.command},
                {"matrix", setting.matrix_name},
                {"compilers", Json::array()},
                {"plan", ids_of(setting.plan)},
                {"precision_limits", Json::array()},
                {"target_sm", backend::native_sm(setting.machine)},
                {"missing_views", results::missing_views()},
                {"sources", sources},
                {"shard", {request.shard.index, request.shard.count}},
                {"finished", request.stage != Stage::build_only}};
  for (const probe::Compiler& it : setting.compilers) {
    saved["compilers"].push_back(
        {it.id, it.family, it.version, it.banner, it.path, it.identity, it.on_gpu});
  }
  for (const auto& [variant, precisions] : setting.precision_limits) {
    saved["precision_limits"].push_back(Json::array({variant.id(), precisions}));
  }
  for (const char* key : {"missing_views", "sources", "ran_on"}) {
    if (request.saved.contains(key)) saved[key] = request.saved[key];
  }
  if (request.stage != Stage::build_only) saved["ran_on"] = probe::machine_facts(setting.machine);
  saved["work"] = std::move(work);
  write_file(saved_study_file(request.output), dump_json(saved));
}

std::vector<plan::Configuration> share_of(const std::vector<plan::Configuration>& plan,
                                          const Shard& shard) {
  if (shard.count == 0) return plan;
  std::vector<plan::Configuration> share;
  int dealt = 0;
  for (const plan::Configuration& variant : plan) {
    // Dealt in turn, each shard gets some of the slow compiler's.
    if (variant.choices().empty() || dealt++ % shard.count + 1 == shard.index) {
      share.push_back(variant);
    }
  }
  return share;
}

void add_provenance(Json& document, const Request& request, const Setting& setting) {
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
                                 setting.why_no_builds, remedy);
}

}  // namespace fpmatrix::study
