// Builds a program whose x86 instructions have switches, and finds the line of each.
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/assembly/x86_switches.hpp"
#include "support/process.hpp"

namespace fpmatrix::experiment {
namespace {

using assembly::SwitchKind;
using assembly::SwitchState;

struct Frame {
  std::string function;
  code::SourceLine place;
};

/// Adds to `frames` each site in the binary, with its line and the lines that it is inlined into.
void add_frames(const fs::path& binary, const fs::path& scratch,
                std::map<std::size_t, std::vector<Frame>>& frames) {
  const std::string symbols = run_process({.words = {"nm", "--defined-only", binary}}).out;
  std::vector<std::size_t> ids;
  std::string addresses;
  for (std::string_view line : split_lines(symbols)) {
    const std::string_view address = code::take_word(line);
    code::take_word(line);
    if (!code::take_prefix(line, assembly::site_symbol)) continue;
    ids.push_back(code::leading_number(line));
    (addresses += address) += '\n';
  }
  if (ids.empty()) return;
  // Strip the symbols, or addr2line would name an inlined function after the nearest one.
  const fs::path bare = scratch / "without-symbols";
  const fs::path list = write_by_content(scratch, addresses, ".addresses");
  if (!run_process({.words = {"objcopy", "--wildcard", "--strip-symbol=*", binary, bare}}).ok())
    return;
  const std::string listing =
      run_process({.words = {"addr2line", "--addresses", "--functions", "--inlines", "-e", bare},
                   .input = list})
          .out;
  auto id = ids.begin();
  std::vector<Frame>* chain = nullptr;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::string_view line = code::take_until(rest, '\n');
    if (line.starts_with("0x")) {
      chain = &frames[*id++];
      continue;
    }
    std::string_view place = code::take_until(rest, '\n');
    place = place.substr(0, place.rfind(" (discriminator"));
    const std::size_t colon = place.rfind(':');
    chain->push_back({std::string(line),
                      {std::string(place.substr(0, colon)),
                       static_cast<int>(code::leading_number(place.substr(colon + 1)))}});
  }
}

SwitchSite locate(const assembly::AssemblySite& site, std::vector<Frame> frames,
                  const program::Source& source, SourceLines& lines) {
  if (frames.empty() || frames.front().place.file == "??") frames = {{"", site.source}};
  frames.back().function = site.function;
  const auto name = [&](const Frame& frame) {
    return assembly::function_name(frame.function, source.language == program::Language::fortran);
  };
  for (const Frame& frame : frames) {
    // clang gives line 0 to an instruction that it has merged from several lines.
    if (frame.place.line == 0) continue;
    if (const auto line = lines.user_line(frame.place, source.folder)) return {*line, name(frame)};
  }
  const Frame& outermost = frames.back();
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
                               const Recipe& strict, const Subset& sources, SwitchKind mechanism) {
  const Strings originals = switchable_assembly(builds, loose, sources, false);
  std::map<std::size_t, Strings> texts;
  std::vector<std::pair<assembly::AssemblySite, std::size_t>> sites;
  std::vector<assembly::AssemblySite> unswitched;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    auto switched = assembly::with_instruction_switches(originals[k], mechanism, sites.size());
    append(unswitched, switched.unswitched);
    for (const assembly::AssemblySite& site : switched.sites) sites.emplace_back(site, sources[k]);
    if (!switched.sites.empty()) texts[sources[k]] = {std::move(switched.text)};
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
  recipe = with_assembly(builds, recipe, texts);

  std::map<std::size_t, std::vector<Frame>> frames;
  for (const fs::path& binary : builds.built(recipe).binaries) {
    add_frames(binary, builds.scratch() / "switches", frames);
  }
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
