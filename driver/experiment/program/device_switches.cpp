// Builds a CUDA program whose PTX instructions have switches, and finds the line of each.
#include "driver/experiment/program/device_code_files.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/assembly/ptx_switches.hpp"

namespace fpmatrix::experiment {
namespace {

/// One source's device code.
struct DeviceModule {
  std::size_t source;
  assembly::SwitchedPtx ptx;
  std::size_t first_site;
};

/// Returns a trial for each set of sites.
std::vector<Trial> device_trials(ProgramBuilds& builds, const Recipe& recipe,
                                 const std::vector<DeviceModule>& modules,
                                 const std::vector<Subset>& sets) {
  std::vector<DeviceCode> versions(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const DeviceModule& module : modules) {
      std::vector<bool> on(module.ptx.sites().size());
      for (const std::size_t site : sets[i]) {
        if (site - module.first_site < on.size()) on[site - module.first_site] = true;
      }
      versions[i][module.source] = module.ptx.text(on);
    }
  }
  std::vector<Trial> trials;
  for (const Environment& variables : device_code_variables(builds, recipe, versions))
    trials.push_back({recipe, variables});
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
  const Strings loose_ptx = ptx_of(builds, loose, sources);
  const Strings strict_ptx = ptx_of(builds, strict, sources);
  Subset switched;
  SwitchedBuild build;
  std::vector<DeviceModule> modules;
  std::vector<assembly::PtxSite> unswitched;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    assembly::SwitchedPtx ptx(loose_ptx[k], strict_ptx[k], mechanism);
    append(unswitched, ptx.unswitched());
    if (ptx.sites().empty()) continue;
    switched.push_back(sources[k]);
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
  const Recipe recipe = loading_device_code(builds, known, switched);
  build.mixtures = [&builds, recipe, modules](const std::vector<Subset>& sets) {
    return device_trials(builds, recipe, modules, sets);
  };
  // The first two trials are assembled side by side.
  build.all_off = build.mixtures({{}, all_parts(build.sites.size())}).front();
  return build;
}

}  // namespace fpmatrix::experiment
