#include "driver/study/resuming.hpp"

#include "driver/report/results/document.hpp"
#include "driver/toolchain/optional.hpp"
#include "support/error.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::study {
namespace {

/// Returns why follow-ups cannot be built here with the same tools and sources as the matrix, or an
/// empty string if they can.
std::string why_no_builds(const Json& saved, const StudySetup& setup) {
  if (!find_program("ninja")) return "Ninja is not installed";
  std::set<const toolchain::Compiler*> used;
  for (const plan::Configuration& planned : setup.plan) used.insert(&planned.compiler());
  for (const toolchain::Compiler* compiler : used) {
    const std::string path = compiler->path;
    if (!fs::exists(path)) return path + " is missing";
    if (toolchain::names_library(path) || compiler->family == "hip") continue;
    if (toolchain::identify_compiler(path).identity != compiler->identity) {
      return path + " is not the compiler that built the matrix, or has other modules loaded";
    }
  }
  const Json missing = results::missing_views();
  const auto is_for_gpu = [](const toolchain::Compiler* compiler) { return compiler->on_gpu; };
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
    if (source.value() != StoredDigest().add(read_file(source.key())).hex()) {
      return source.key() + " has changed";
    }
  }
  return {};
}

std::string hardware_of(const toolchain::Machine& machine) {
  return machine.cpu + (machine.gpu ? " with " + machine.gpu->name : "");
}

/// Throws Error if this run would overwrite results from other hardware. For example, resuming on a
/// login node by mistake must not destroy a GPU node's results.
void protect_other_machines_results(const StudyRequest& request,
                                    const toolchain::Machine& machine) {
  if (!request.saved.contains("ran_on") || !request.has_output(request.saved_in[0])) {
    return;
  }
  const std::string earlier = hardware_of(toolchain::machine_with(request.saved["ran_on"]));
  if (earlier == hardware_of(machine)) return;
  throw Error(
      "{} holds results from {}, and this run would be on {}. Add --build-only to build what "
      "those results wait for, --launcher to run there, or -o to keep both",
      request.output, earlier, hardware_of(machine));
}

}  // namespace

void restore_setup(const StudyRequest& request, StudySetup& setup) {
  const Json& saved = request.saved;
  for (const Json& it : saved.at("compilers")) {
    setup.compilers.push_back(
        {it.at(0), it.at(1), it.at(2), it.at(3), it.at(4).get<std::string>(), it.at(5), it.at(6)});
    if (it.size() > 7) setup.compilers.back().fixed_flags = it.at(7);
  }
  const auto variant = [&](const std::string& id) {
    return plan::parse_variant(id, setup.compilers, plan::catalog());
  };
  setup.matrix_name = saved.at("matrix");
  for (const Json& id : saved.at("plan")) setup.plan.push_back(variant(id));
  for (const Json& limit : saved.at("precision_limits")) {
    setup.precision_limits[variant(limit.at(0))] = limit.at(1);
  }
  if (request.stage == Stage::merge) {
    setup.machine = toolchain::machine_with(saved.at("ran_on"));
    setup.why_no_builds = "no shard made them";
  } else {
    setup.why_no_builds = why_no_builds(saved, setup);
    if (request.stage == Stage::build_only && !setup.why_no_builds.empty()) {
      throw Error("nothing can be built here: {}", setup.why_no_builds);
    }
    setup.machine = toolchain::probe_machine(request.launcher);
    if (request.stage == Stage::whole) protect_other_machines_results(request, setup.machine);
  }
  setup.machine.target_sm = saved.at("target_sm");
}

}  // namespace fpmatrix::study
