// Builds a program whose host instructions have switches, and finds the line of each.
#include "driver/experiment/program/site_lines.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/assembly/aarch64_switches.hpp"
#include "support/error.hpp"

namespace fpmatrix::experiment {
namespace {

using assembly::SwitchKind;
using assembly::SwitchState;

SwitchSite locate(const assembly::AssemblySite& site, InlineFrames frames,
                  const program::Source& source, SourceLines& lines) {
  if (frames.empty() || frames.front().place.file == "??") frames = {{"", site.source}};
  frames.back().function = site.function;
  const auto name = [&](const InlineFrame& frame) {
    return assembly::function_name(frame.function, source.language == program::Language::fortran);
  };
  for (const InlineFrame& frame : frames) {
    // clang gives line 0 to an instruction that it has merged from several lines.
    if (frame.place.line == 0) continue;
    if (const auto line = lines.user_line(frame.place, source.folder)) return {*line, name(frame)};
  }
  const InlineFrame& outermost = frames.back();
  return {{outermost.place.file, outermost.place.line}, name(outermost), false};
}

/// Returns whether the source itself asks for such an instruction on the line, as fma() does.
bool is_asked_for(CodeView& code, const Recipe& strict, const pin::Line& line,
                  SwitchKind mechanism) {
  const code::Instructions all = code.side(strict, {line}).instructions;
  return std::any_of(all.begin(), all.end(), [&](const code::Instruction& one) {
    if (mechanism == SwitchKind::fusion) {
      return one.operation == code::Operation::fused || one.callee == "fma" || one.callee == "fmaf";
    }
    return mechanism == SwitchKind::estimate
               ? one.approximate
               : mechanism == SwitchKind::vector_call && one.callee.starts_with("_ZGV");
  });
}

}  // namespace

SwitchedBuild switch_host_code(ProgramBuilds& builds, CodeView& code, const Recipe& loose,
                               const Recipe& strict, const Subset& sources, SwitchKind mechanism,
                               const AssemblyEdit& edit) {
  const bool is_x86 = loose.build.compiler.architecture == Architecture::x86;
  if (!is_x86 && (mechanism != SwitchKind::fusion || edit.apply))
    throw Error("on AArch64, only fused instructions can be switched");
  const FlagRules& rules = builds.rules(loose);
  const bool stops_flush = mechanism == SwitchKind::flush && !rules.flush_in_main.empty();
  Strings originals = switchable_assembly(
      builds, stops_flush ? loose.with({rules.undo.at("flush-to-zero").front()}) : loose, sources,
      false);
  std::map<std::size_t, Strings> texts;
  std::vector<std::pair<assembly::AssemblySite, std::size_t>> sites;
  std::vector<assembly::AssemblySite> unswitched;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    if (edit.apply) originals[k] = edit.apply(sources[k], originals[k]);
    auto switched = is_x86
                        ? assembly::with_instruction_switches(originals[k], mechanism, sites.size())
                        : assembly::with_aarch64_fusion_switches(originals[k], sites.size());
    append(unswitched, switched.unswitched);
    for (const assembly::AssemblySite& site : switched.sites) sites.emplace_back(site, sources[k]);
    if (!switched.sites.empty() || edit.apply) texts[sources[k]] = {std::move(switched.text)};
  }
  SwitchedBuild build;
  if (!unswitched.empty()) {
    build.notes.push_back(
        unswitched_note(unswitched.size(), unswitched[0].mnemonic, unswitched[0].source));
  }
  if (sites.empty()) return build;
  Recipe recipe = loose;
  // The process starts without flush-to-zero, and each switch sets it for one instruction.
  if (mechanism == SwitchKind::flush) recipe.link_flags = strict.linking();
  Strings runtimes{"switches.c"};
  if (edit.apply) runtimes.push_back(edit.runtime);
  recipe = with_assembly(builds, recipe, texts, runtimes);

  auto frames =
      frames_of_symbols(builds.built(recipe), assembly::site_symbol, builds.scratch() / "switches");
  Subset ids;
  std::map<pin::Line, bool> asked_for;
  for (std::size_t id = 0; id < sites.size(); ++id) {
    const SwitchSite site = locate(sites[id].first, frames[id],
                                   builds.program().sources[sites[id].second], code.source_lines());
    const auto [entry, fresh] = asked_for.try_emplace(site.line);
    if (fresh) entry->second = is_asked_for(code, strict, site.line, mechanism);
    if (entry->second) continue;
    ids.push_back(id);
    build.sites.push_back(site);
  }
  const auto trial = [&builds, recipe, ids, count = sites.size()](const Subset& on,
                                                                  SwitchState others) {
    std::vector<SwitchState> states(count, SwitchState::on);
    for (const std::size_t id : ids) states[id] = others;
    for (const std::size_t site : on) states[ids[site]] = SwitchState::on;
    return switched_trial(builds, recipe, states);
  };
  build.mixtures = [trial](const std::vector<Subset>& sets) {
    std::vector<Trial> trials;
    trials.reserve(sets.size());
    for (const Subset& on : sets) trials.push_back(trial(on, SwitchState::off));
    return trials;
  };
  build.all_off = trial({}, SwitchState::probing);
  build.all_off.is_saved = false;
  build.marks = [ids, file = build.all_off.environment.at(assembly::switches_variable)] {
    return select(assembly::marks_in(read_file(file)), ids);
  };
  return build;
}

}  // namespace fpmatrix::experiment
