#include "driver/attribute/runs/run_search.hpp"

#include "driver/attribute/device/tensor_modes.hpp"
#include "driver/attribute/fix/whole_fix.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/runs/parallel_causes.hpp"
#include "driver/attribute/runs/run_causes.hpp"
#include "support/architecture.hpp"

namespace fpmatrix::explain {
namespace {

using Edits = std::vector<RunSettings>;

/// Returns one edit for each variable that differs, and one for the launcher.
Edits edits_between(const program::Launch& from, const program::Launch& to) {
  Edits edits;
  for (const auto& [name, value] : to.variables) {
    if (!from.variables.contains(name) || from.variables.at(name) != value)
      edits.push_back({{{name, value}}});
  }
  for (const auto& [name, value] : from.variables) {
    if (!to.variables.contains(name)) edits.push_back({{{name, std::nullopt}}});
  }
  if (from.launcher != to.launcher) edits.push_back({.launcher = to.launcher});
  return edits;
}

RunSettings merged(const Edits& edits) {
  RunSettings all;
  for (const RunSettings& edit : edits) {
    all.variables.insert(edit.variables.begin(), edit.variables.end());
    if (edit.launcher) all.launcher = edit.launcher;
  }
  return all;
}

RunSettings settings_between(const Recipe& from, const Recipe& to) {
  return merged(edits_between(from.launch, to.launch));
}

class RunSearch {
 public:
  RunSearch(ProgramExperiments& experiments, CodeView& code, PartialAnswer& proved,
            const BuildSearch& search_builds)
      : experiments_(experiments),
        code_(code),
        edited_sources_(experiments),
        proved_(proved),
        search_builds_(search_builds) {}

  Explanation run() {
    proved_.begin_search();
    const Recipe& a = experiments_.a();
    const Recipe& b = experiments_.b();
    result_.differences = experiments_.describe(b, program::places_of(*experiments_.changes(b)));
    result_.unstable = experiments_.describe_noise(experiments_.noise().results);
    if (result_.differences.count > 0) {
      const Recipe run_as_a = with_settings(b, settings_between(b, a));
      // If B does not even build or start with A's variables, the two are taken as they are.
      const bool is_apart = !experiments_.changes(run_as_a) ||
                            (!experiments_.run_of(run_as_a).succeeded &&
                             experiments_.run_of(a).succeeded && experiments_.run_of(b).succeeded);
      explain_step(a, is_apart ? b : run_as_a, {});
      if (!is_apart) explain_settings(run_as_a);
      verify_fix();
    }
    if (result_.unstable.count > 0) explain_unstable_results();
    conclude();
    return result_;
  }

 private:
  /// Finds the fewest settings that lead from `start` to B's output, and explains each in turn.
  void explain_settings(const Recipe& start) {
    const Recipe& b = experiments_.b();
    if (experiments_.agree(start, b)) return;
    experiments_.progress().begin_stage("finding the variables");
    const Edits all = edits_between(start.launch, b.launch);
    const Edits needed = minimal_items(all, [&](const Edits& some, const Edits*) {
                           return experiments_.agree(with_settings(start, merged(some)), b);
                         }).value_or(all);
    Recipe from = start;
    Recipe to = start;
    for (const RunSettings& edit : needed) {
      to = with_settings(to, edit);
      // A setting that does nothing by itself acts together with the next.
      if (!experiments_.changes(to) || experiments_.agree(from, to)) continue;
      explain_step(from, to, settings_between(from, to));
      from = to;
    }
    // Either of two settings may be enough to start the difference, so more may have to be undone.
    const Edits undoing = edits_between(b.launch, start.launch);
    fix_.settings = merged(minimal_items(undoing, [&](const Edits& some, const Edits*) {
                             return experiments_.agree(with_settings(b, merged(some)), start);
                           }).value_or(undoing));
  }

  void explain_step(const Recipe& from, const Recipe& to, const RunSettings& settings) {
    if (experiments_.agree(from, to)) return;
    const bool is_rebuilt = experiments_.built(from).binaries != experiments_.built(to).binaries;
    std::vector<Cause> causes;
    if (is_rebuilt) {
      Recipe run_alike = to;
      run_alike.launch = from.launch;
      causes = causes_in_builds(from, run_alike, settings.empty());
      if (!experiments_.agree(run_alike, to)) append(causes, causes_at_run_time(run_alike, to));
    } else {
      causes = causes_at_run_time(from, to);
    }
    for (Cause& cause : causes) {
      cause.settings = settings;
      proved_.add_finished_cause(result_.causes.emplace_back(std::move(cause)));
    }
  }

  std::vector<Cause> causes_in_builds(const Recipe& from, const Recipe& to, bool gives_fix) {
    if (experiments_.agree(from, to)) return {};
    const Explanation found = search_builds_(from, to);
    if (gives_fix && found.fix) fix_ = *found.fix;
    is_accounted_for_ &= found.verdict == "explained";
    result_.complete &= found.complete;
    append(result_.notes, found.notes);
    return found.causes;
  }

  std::vector<Cause> causes_at_run_time(const Recipe& from, const Recipe& to) {
    RunPair pair(experiments_, from, to);
    std::vector<Cause> causes;
    const auto attempt = [&](const char* stage, const std::function<std::optional<Cause>()>& find) {
      if (pair.open.empty()) return;
      experiments_.progress().begin_stage(stage);
      if (std::optional<Cause> cause = find()) causes.push_back(std::move(*cause));
    };
    const bool has_own_threads =
        experiments_.has_sources() && (experiments_.uses_threads() || experiments_.has_launcher());
    attempt("comparing the control words", [&] { return flushing_binary(pair); });
    attempt("trying full precision in cuBLAS",
            [&] { return tensor_mode_between(pair, edited_sources_); });
    attempt("comparing the maths calls", [&] { return differing_maths_calls(pair); });
    attempt("swapping the libraries", [&] { return library_cause(pair); });
    attempt("comparing the code", [&] { return fused_in_binaries(pair, {}); });
    if (has_own_threads) attempt("making the sums exact", [&] { return parallel_cause(pair); });
    if (pair.open.empty()) return causes;
    is_accounted_for_ = false;
    append(causes, suggested_by_code(pair, {}));
    add_differences_in_loading(pair, causes);
    return causes;
  }

  /// Returns the library that differs, with the mechanism in it if that can be confirmed too.
  std::optional<Cause> library_cause(RunPair& pair) {
    const Places before = pair.open;
    std::optional<Cause> cause = differing_libraries(pair, settings_between(pair.to, pair.from));
    if (!cause) return cause;
    const Places left = std::exchange(pair.open, before);
    std::erase_if(pair.open, [&](auto& place) { return left.contains(place); });
    std::optional<Cause> fused = fused_in_binaries(pair, cause->binaries);
    const bool is_all_fusion = fused && pair.open.empty();
    pair.open = left;
    if (is_all_fusion) return fused;
    for (const Cause& suggested : suggested_by_code(pair, cause->binaries))
      cause->notes.push_back(
          fmt::format("the code suggests {}, {}", suggested.mechanism, suggested.evidence));
    return cause;
  }

  std::optional<Cause> parallel_cause(RunPair& pair) {
    std::optional<Cause> cause = find_order_or_race(
        {experiments_, code_, edited_sources_, {pair.from, pair.to}, pair.open}, result_.notes);
    if (cause && cause->confirmed) pair.close(Places(pair.open), *cause);
    return cause;
  }

  /// Says what else differs between the runs, for the outputs that have no cause.
  void add_differences_in_loading(RunPair& pair, std::vector<Cause>& causes) {
    for (const int side : {0, 1}) {
      Strings names;
      for (const LoadedFile& binary : pair.own_files(side)) names.push_back(pair.shown(binary));
      if (!names.empty())
        result_.notes.push_back(
            fmt::format("only {} loads {}", "AB"[side], as_many_as_fit(names, 76)));
    }
    const std::array control{pair.loaded(0).control, pair.loaded(1).control};
    if (control[0] != control[1] && native_architecture == Architecture::aarch64) {
      result_.notes.emplace_back("A and B end with different modes in FPCR");
    } else if (control[0] != control[1]) {
      result_.notes.push_back(
          fmt::format("MXCSR and the x87 control word end as {:#06x} and {:#06x} in A, and as "
                      "{:#06x} and {:#06x} in B",
                      control[0].mxcsr, control[0].x87, control[1].mxcsr, control[1].x87));
    }
    if (std::all_of(causes.begin(), causes.end(), std::mem_fn(&Cause::confirmed)))
      causes.emplace_back();
    if (!experiments_.has_sources() && pair.from.launch.command == pair.to.launch.command)
      result_.notes.emplace_back(
          "with the sources, and --a and --b, the order of the program's sums can be tested");
    for (Cause& cause : causes) {
      if (!cause.confirmed) cause.outputs = experiments_.describe(pair.to, pair.open);
    }
  }

  void verify_fix() {
    if (!fix_.has_flags() || !experiments_.restores(with_fix(experiments_, experiments_.b(), fix_)))
      return;
    proved_.set_fix(fix_);
    if (!fix_.settings.empty()) {
      fix_.files.clear();
      fix_.run_times.reset();
      time_fix(experiments_, fix_);
    }
    result_.fix = fix_;
  }

  void explain_unstable_results() {
    if (!experiments_.has_sources()) return;
    const std::vector sides{experiments_.a(), experiments_.b()};
    const Places& unstable = experiments_.noise().results;
    std::optional<Cause> cause = find_order_or_race(
        {experiments_, code_, edited_sources_, sides, unstable, true}, result_.notes);
    if (!cause) return;
    cause->outputs = result_.unstable;
    const auto is_same = [&](const Cause& known) { return known.mechanism == cause->mechanism; };
    if (std::none_of(result_.causes.begin(), result_.causes.end(), is_same))
      result_.causes.push_back(*cause);
  }

  void conclude() {
    const auto is_fault = [](const Cause& cause) {
      return cause.confirmed && cause.mechanism == undefined_behaviour;
    };
    const bool differs = result_.differences.count > 0;
    result_.verdict = std::any_of(result_.causes.begin(), result_.causes.end(), is_fault)
                          ? undefined_behaviour
                      : differs && is_accounted_for_ ? "explained"
                      : result_.unstable.count > 0   ? "nondeterministic"
                      : differs                      ? unexplained
                                                     : "identical";
  }

  ProgramExperiments& experiments_;
  CodeView& code_;
  EditedSources edited_sources_;
  PartialAnswer& proved_;
  const BuildSearch& search_builds_;
  Explanation result_;
  WholeFix fix_;
  bool is_accounted_for_ = true;  ///< False once some step has an output with no confirmed cause.
};

}  // namespace

Explanation search_runs(ProgramExperiments& experiments, CodeView& code, PartialAnswer& proved,
                        const BuildSearch& search_builds) {
  return RunSearch(experiments, code, proved, search_builds).run();
}

}  // namespace fpmatrix::explain
