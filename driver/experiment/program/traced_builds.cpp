// Builds programs that record their floating-point operations, and finds the line of each.
#include "driver/experiment/program/site_lines.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/experiment/program/traced_runs.hpp"
#include "driver/intervene/trace/x86_trace.hpp"
#include "support/error.hpp"

namespace fpmatrix::experiment {
namespace {

/// Gives each distinct key a number, from 0.
template <class Key>
class Numbering {
 public:
  std::uint32_t operator()(const Key& key) {
    return numbers_.try_emplace(key, numbers_.size()).first->second;
  }

 private:
  std::map<Key, std::uint32_t> numbers_;
};

/// The instructions that are traced in one build.
class TracedCode {
 public:
  std::string add(std::size_t source, std::string_view text) {
    std::string traced = assembly::with_tracing(text, instructions_);
    sources_.resize(instructions_.size(), source);
    return traced;
  }

  /// Returns the build, with each site at its line of the user's source. Keys are not set.
  TracedBuild located(ProgramBuilds& builds, SourceLines& lines, const Trial& trial) const {
    TracedBuild build{trial};
    std::optional<std::map<std::size_t, InlineFrames>> frames;
    std::map<std::pair<code::SourceLine, int>, std::set<bool>> kinds_at;
    for (const assembly::TracedInstruction& one : instructions_)
      kinds_at[{one.source, one.column}].insert(one.site.kind <= trace::Kind::fused);
    Numbering<pin::Line> line_numbers;
    std::map<std::tuple<std::size_t, std::uint32_t, trace::Kind>, std::size_t> in_block;
    Numbering<std::tuple<code::SourceLine, int, trace::Kind, pin::Line, std::size_t>> counters;
    for (std::size_t id = 0; id < instructions_.size(); ++id) {
      const assembly::TracedInstruction& instruction = instructions_[id];
      const program::Source& source = builds.program().sources[sources_[id]];
      std::optional<pin::Line> line = lines.user_line(instruction.source, source.folder);
      if (!line && !frames)
        frames = frames_of_symbols(builds.built(trial.recipe), assembly::trace_symbol,
                                   builds.scratch() / "switches");
      for (const InlineFrame& frame : line ? InlineFrames() : (*frames)[id]) {
        if (!line) line = lines.user_line(frame.place, source.folder);
      }
      if (!line) line = {instruction.source.file, instruction.source.line};
      trace::Site& site = build.sites.emplace_back(instruction.site);
      site.line = line_numbers(*line);
      // The operations of a macro, or of a Fortran statement, share one column. They are told apart
      // by their order.
      const bool has_columns = source.language != program::Language::fortran &&
                               kinds_at[{instruction.source, instruction.column}].size() == 1;
      const std::size_t order =
          has_columns ? 0 : in_block[{instruction.block, site.line, site.kind}]++;
      site.counter = counters({instruction.source, instruction.column, site.kind, *line, order});
      build.places.push_back({*line, instruction.name});
    }
    return build;
  }

 private:
  std::vector<assembly::TracedInstruction> instructions_;
  Subset sources_;
};

}  // namespace

TracedPair traced_with_switches(ProgramExperiments& experiments, CodeView& code, bool fuses_in_b) {
  const auto switched = [&experiments, &code, fuses_in_b](const AssemblyEdit& edit) {
    const Recipe& loose = fuses_in_b ? experiments.b() : experiments.a();
    const Recipe& strict = fuses_in_b ? experiments.a() : experiments.b();
    const SwitchedBuild build =
        switch_host_code(experiments, code, loose, strict, experiments.open_sources(),
                         assembly::SwitchKind::fusion, edit);
    if (!build.mixtures) throw Error("no instruction can be switched");
    std::vector<Trial> trials = build.mixtures({{}, all_parts(build.sites.size())});
    if (!fuses_in_b) std::swap(trials[0], trials[1]);
    return trials;
  };
  TracedCode traced;
  const std::vector<Trial> trials =
      switched({[&](std::size_t source, std::string_view text) { return traced.add(source, text); },
                "trace.c"});
  TracedBuild build = traced.located(experiments, code.source_lines(), trials[0]);
  for (std::uint32_t id = 0; trace::Site & site : build.sites) site.key = id++;
  TracedPair pair{build, build};
  for (const int side : {0, 1}) {
    pair[side].trial = trials[side];
    pair[side].untraced = [switched, side] { return switched({})[side]; };
  }
  return pair;
}

TracedPair traced_separately(ProgramExperiments& experiments, CodeView& code) {
  TracedPair pair;
  Numbering<std::tuple<pin::Line, trace::Kind, std::string>> keys;
  for (const int side : {0, 1}) {
    const Recipe& recipe = side == 0 ? experiments.whole_a() : experiments.whole_b();
    TracedCode traced;
    std::map<std::size_t, Strings> plain;
    std::map<std::size_t, Strings> texts;
    for (std::size_t source = 0; const std::string& text : host_assembly(experiments, recipe)) {
      plain[source] = {text};
      texts[source] = {traced.add(source, text)};
      ++source;
    }
    TracedBuild& build = pair[side] = traced.located(
        experiments, code.source_lines(), {with_assembly(experiments, recipe, texts, {"trace.c"})});
    build.untraced = [&experiments, recipe, plain] {
      return Trial{with_assembly(experiments, recipe, plain, {})};
    };
    for (std::size_t id = 0; id < build.sites.size(); ++id) {
      trace::Site& site = build.sites[id];
      site.key = keys({build.places[id].line,
                       site.kind == trace::Kind::fused ? trace::Kind::add : site.kind,
                       build.places[id].name});
    }
  }
  return pair;
}

}  // namespace fpmatrix::experiment
