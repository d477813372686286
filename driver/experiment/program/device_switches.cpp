// Builds a CUDA program that loads its device code from files, and assembles those from PTX.
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/assembly/ptx_switches.hpp"
#include "driver/subject/program/device_code.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::experiment {
namespace {

const std::string registration = "__cudaRegisterFatBinary";

/// One source's device code.
struct DeviceModule {
  std::size_t source;
  assembly::SwitchedPtx ptx;
  std::size_t first_site;

  [[nodiscard]] std::string variable() const { return fmt::format("FPMATRIX_FATBIN_{}", source); }
};

void require_made(const build::Builder& builder, const fs::path& output) {
  if (const build::Outcome made = builder.outcome(output); !made.ok) throw Error("{}", made.log);
}

/// Returns the recipe with its existing objects relinked, so that each loads its device code from a
/// file instead of registering the embedded code.
Recipe loading_device_code(ProgramBuilds& builds, Recipe recipe,
                           const std::vector<DeviceModule>& modules) {
  const program::Built built = builds.built(recipe);
  const fs::path loader = resource_path("kernels/runners/device_switches.c");
  build::Builder builder = builds.step_builder();
  recipe.overlay.sources.resize(built.objects.size());
  Digest identity;
  for (const DeviceModule& module : modules) {
    const fs::path& object = built.objects[module.source];
    if (!has_text(read_file(object), registration)) {
      throw Error("relocatable device code (-rdc) cannot be switched");
    }
    const std::string name = fmt::format("fpm_register_{}", module.source);
    const fs::path renamed =
        builder.add({"switches.o",
                     {"objcopy", fmt::format("--redefine-sym={}={}", registration, name), object,
                      build::output_word},
                     {object}});
    const fs::path own =
        builder.add({"switches.o",
                     {toolchain::default_program(program::Language::c), "-fPIC",
                      "-DREGISTER=" + name, fmt::format("-DVARIABLE=\"{}\"", module.variable()),
                      "-c", loader, "-o", build::output_word},
                     {loader}});
    const fs::path joined = builder.add(
        {"switches.o", {"ld", "-r", renamed, own, "-o", build::output_word}, {renamed, own}});
    recipe.overlay.sources[module.source].object = joined;
    identity.add(joined.string());
  }
  recipe.overlay.id = identity.hex();
  builder.build("");
  for (const DeviceModule& module : modules) {
    require_made(builder, recipe.overlay.sources[module.source].object);
  }
  return recipe;
}

/// Returns a trial for each set of sites. It runs ptxas once per distinct module, in parallel.
std::vector<Trial> device_trials(ProgramBuilds& builds, const Recipe& recipe,
                                 const std::vector<DeviceModule>& modules,
                                 const std::vector<Subset>& sets) {
  build::Builder builder = builds.step_builder();
  std::vector<Trial> trials(sets.size(), {recipe});
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const DeviceModule& module : modules) {
      std::vector<bool> on(module.ptx.sites().size());
      for (const std::size_t site : sets[i]) {
        if (site - module.first_site < on.size()) on[site - module.first_site] = true;
      }
      trials[i].environment[module.variable()] = builder.add(program::assembling_ptx_step(
          program::for_source(recipe.build, builds.program().sources[module.source]),
          write_by_content(builder.folder(), module.ptx.text(on), ".ptx"), "fatbin", builds.gpu()));
    }
  }
  builder.build("");
  for (const Trial& trial : trials) {
    for (const auto& [variable, file] : trial.environment) require_made(builder, file);
  }
  return trials;
}

SwitchSite locate_on_device(const assembly::PtxSite& site, SourceLines& lines) {
  const std::string function = assembly::function_name(site.function, false);
  for (const code::SourceLine& place : site.lines) {
    if (const auto line = lines.user_line(place)) return {*line, function};
  }
  const code::SourceLine place = site.lines.empty() ? code::SourceLine() : site.lines.back();
  return {{place.file, place.line}, function, false};
}

}  // namespace

SwitchedBuild switch_device_code(ProgramBuilds& builds, CodeView& code, const Recipe& loose,
                                 const Recipe& strict, const Subset& sources,
                                 assembly::SwitchKind mechanism) {
  const Recipe known = builds.known_as(loose);
  build::Builder builder = builds.step_builder();
  std::vector<std::array<fs::path, 2>> listings;
  for (const std::size_t source : sources) {
    const program::Source& file = builds.program().sources[source];
    listings.push_back(
        {builder.add(program::ptx_step(known.build, file, builds.gpu())),
         builder.add(program::ptx_step(builds.known_as(strict).build, file, builds.gpu()))});
  }
  builder.build("");
  SwitchedBuild build;
  std::vector<DeviceModule> modules;
  std::vector<assembly::PtxSite> unswitched;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    for (const fs::path& listing : listings[k]) require_made(builder, listing);
    assembly::SwitchedPtx ptx(read_file(listings[k][0]), read_file(listings[k][1]), mechanism);
    append(unswitched, ptx.unswitched());
    if (ptx.sites().empty()) continue;
    modules.push_back({sources[k], std::move(ptx), build.sites.size()});
    for (const assembly::PtxSite& site : modules.back().ptx.sites()) {
      build.sites.push_back(locate_on_device(site, code.source_lines()));
    }
  }
  if (!unswitched.empty()) {
    const pin::Line line = locate_on_device(unswitched[0], code.source_lines()).line;
    build.notes.push_back(
        unswitched_note(unswitched.size(), unswitched[0].mnemonic, {line.file, line.line}));
  }
  if (modules.empty()) return build;
  const Recipe recipe = loading_device_code(builds, known, modules);
  build.mixtures = [&builds, recipe, modules](const std::vector<Subset>& sets) {
    return device_trials(builds, recipe, modules, sets);
  };
  // The first two trials are assembled side by side.
  build.all_off = build.mixtures({{}, all_parts(build.sites.size())}).front();
  return build;
}

}  // namespace fpmatrix::experiment
