#include "driver/explain/session.hpp"

#include "driver/probe/machine.hpp"
#include "driver/program/device_code.hpp"
#include "driver/program/drivers.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::explain {
namespace {

using program::Language;
using program::Limits;
using program::Run;

constexpr std::size_t outputs_in_full = 20;

Places first_few(const Places& places) {
  return {places.begin(), std::next(places.begin(), static_cast<std::ptrdiff_t>(
                                                        std::min(places.size(), outputs_in_full)))};
}

void refuse_if_nothing_to_compare(const Run& a, const Run& b, const program::Program& program) {
  if (!a.finished && !b.finished) {
    if (!a.timed_out && !b.timed_out) {
      throw Error("both builds wrote past the limit of {} MiB of output or {} MiB in one file",
                  program::output_limit >> 20, program::file_limit >> 20);
    }
    throw Error(
        "neither build finished within {} s; --timeout sets the limit",
        program.timeout_seconds > 0 ? program.timeout_seconds : program::default_timeout_seconds);
  }
  const bool silent = std::all_of(a.streams.begin(), a.streams.end(), [](const std::string& text) {
    return text.find_first_of("0123456789") == std::string::npos;
  });
  if (!a.succeeded && a.ending == b.ending && a.streams == b.streams && silent) {
    throw Error(
        "both builds fail alike ({}) and print no number. Arguments go after --, input "
        "comes from --stdin, and --data names other files to read.\n{}",
        a.ending, trim((a.streams[0] + a.errors).substr(0, 2000)));
  }
  for (std::size_t i = 0; i < program.output_files.size(); ++i) {
    if (a.streams[i + 1] == program::unwritten_file && b.streams[i + 1] == a.streams[i + 1]) {
      throw Error("neither build wrote the output file {}", program.output_files[i]);
    }
  }
}

/// Without a GPU every CUDA call fails, and most programs then print the same wrong numbers.
/// Returns the GPU's architecture, or 0 if none is used.
int require_gpu_if_used(const program::Built& built, const program::Program& program) {
  const auto uses_gpu = [](const fs::path& object) {
    const std::string bytes = read_file(object);
    return has_text(bytes, "cudaLaunchKernel") || has_text(bytes, "cudaMalloc");
  };
  if (!program.has(Language::cuda)) return 0;
  if (std::none_of(built.objects.begin(), built.objects.end(), uses_gpu)) return 0;
  const probe::Machine machine = probe::probe_machine(program.launcher);
  if (!machine.gpu) {
    throw Error("the program builds, but it needs a GPU to run: {}", machine.why_no_gpu);
  }
  return machine.gpu->architecture;
}

}  // namespace

const FlagRules& rules_for(const Build& build, const program::Program& program) {
  Language language = Language::c;
  for (const program::Source& source : program.sources) {
    language = std::max(language, build.language(source));
  }
  return flag_rules(build.compiler, language);
}

Session::Session(const Request& request, const fs::path& scratch)
    : request_(request),
      scratch_(scratch),
      a_(request.a),
      b_(request.b),
      workshop_(request.program, scratch / "build", request.jobs, rules(a_).compile_only),
      runner_(request.program, scratch / "runs"),
      saved_(request.saved_runs) {
  progress_.begin_stage("building A and B");
  const double cpu_before = cpu_seconds_used();
  for (const program::Source& source : program().sources) {
    // A search will read the PTX, and nvcc takes a second to make it.
    if (source.language != Language::cuda || request.jobs < 4) continue;
    for (const Recipe* side : {&a_, &b_}) {
      if (side->build.compiler.on_gpu)
        workshop_.prefetch(program::ptx_step(side->build, source, 0));
    }
  }
  for (const auto& [key, built] : request.prebuilt) workshop_.adopt(key, built);
  const auto sides = build_all({a_, b_});
  for (const int side : {0, 1}) {
    if (!sides[side].ok()) {
      throw Error("build {} ({}) failed:\n{}", "AB"[side], (side == 0 ? a_ : b_).build.text(),
                  sides[side].failure());
    }
  }
  gpu_ = require_gpu_if_used(sides[0], program());
  std::string binaries;
  for (const program::Built& side : sides) {
    for (const fs::path& binary : side.binaries) binaries += read_file(binary);
  }
  habits_ = program::habits_of(binaries);
  round_seconds_ = (cpu_seconds_used() - cpu_before) / 2;
  progress_.begin_stage("running A and B");
  const auto [run_a, run_b] = first_runs({sides[0].executable, sides[1].executable});
  started_ = std::time(nullptr);
  refuse_if_nothing_to_compare(run_a, run_b, program());
  one_hangs_ = !run_a.finished || !run_b.finished;
  const bool b_sets_pace = run_b.finished && (one_hangs_ || run_b.cpu_seconds > run_a.cpu_seconds);
  pace_ = b_sets_pace ? run_b : run_a;
  comparison_.emplace(run_a, program().output_files, request.leniency);
  observed_[sides[0].executable] = {run_a, {}};
  observed_.try_emplace(sides[1].executable, Observation{run_b, comparison_->changes(run_b)});
  round_seconds_ += pace_.cpu_seconds;
  find_more_noise(true);
  find_timers();
  open_saved_runs();
}

std::array<Run, 2> Session::first_runs(const std::array<fs::path, 2>& executables) {
  const double timeout = program().timeout_seconds;
  std::array<Run, 2> runs;
  const auto run_both = [&](const Limits& limits) {
    parallel_for(2, request_.jobs,
                 [&](std::size_t side) { runs[side] = runner_.run(executables[side], limits); });
  };
  constexpr double short_try = 2;
  run_both(timeout > 0 ? Limits{timeout} : Limits{.cpu_seconds = short_try});
  if (timeout > 0) return runs;
  const auto cut_short = [](const Run& run) {
    return run.timed_out && run.seconds < program::default_timeout_seconds;
  };
  if (cut_short(runs[0]) && cut_short(runs[1])) {
    run_both({});
    return runs;
  }
  for (const int side : {0, 1}) {
    // A is often unoptimised, and the other side may have had its whole loop folded away.
    const Limits limits = program::limits_from(runs[1 - side], 100, side == 0 ? 10 : 0);
    if (cut_short(runs[side]) && limits.cpu_seconds > short_try) {
      runs[side] = runner_.run(executables[side], limits);
    }
  }
  return runs;
}

Limits Session::limits_for(const Recipe& recipe) const {
  // A pinned line is a call, and can be very much slower.
  const double slack = recipe.overlay.id.empty() && one_hangs_ ? 30 : 200;
  return program::limits_from(pace_, slack, one_hangs_ ? 0.4 : 5);
}

const FlagRules& Session::rules(const Recipe& recipe) const {
  return rules_for(recipe.build, program());
}

Recipe Session::edit(const Recipe& recipe, const Choices& choices) const {
  Recipe result = recipe;
  result.build.flags = edited(recipe.build.flags, choices, Phase::compile, rules(recipe));
  result.link_flags = edited(recipe.linking(), choices, Phase::link, rules(recipe));
  return result;
}

void Session::narrow_to(const std::optional<std::vector<std::size_t>>& sources) {
  a_ = request_.a;
  b_ = request_.b;
  for (std::size_t i = 0; sources && i < program().sources.size(); ++i) {
    if (contains(*sources, i)) continue;
    a_.other_builds[i] = a_.build;
    b_.other_builds[i] = b_.build;
  }
}

std::vector<std::size_t> Session::open_sources() const {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < program().sources.size(); ++i) {
    if (!a_.other_builds.contains(i)) open.push_back(i);
  }
  return open;
}

Recipe Session::known_as(const Recipe& recipe) {
  const auto plan = [&](const Build& build) {
    const auto [entry, fresh] = nvcc_plans_.try_emplace(build.words());
    if (fresh) entry->second = program::nvcc_plan(build);
    return entry->second;
  };
  const auto builds_as = [&](const Recipe& side) {
    Recipe twin = recipe;
    twin.build.flags = side.build.flags;
    twin.link_flags = side.link_flags;
    if (twin.key() != side.key() || recipe.linking() != recipe.build.flags) return false;
    return std::all_of(program().sources.begin(), program().sources.end(), [&](auto& source) {
      const Build ours = program::for_source(recipe.build, source);
      const Build theirs = program::for_source(side.build, source);
      return ours.words() == theirs.words() ||
             (ours.compiler.on_gpu && !plan(ours).empty() && plan(ours) == plan(theirs));
    });
  };
  if (!takes_shortcuts || !recipe.build.compiler.on_gpu) return recipe;
  for (const Recipe* side : {&request_.a, &request_.b, &a_, &b_}) {
    if (recipe.key() == side->key() || builds_as(*side)) return *side;
  }
  return recipe;
}

std::vector<program::Built> Session::build_all(const std::vector<Recipe>& recipes) {
  std::vector<Recipe> known;
  known.reserve(recipes.size());
  for (const Recipe& recipe : recipes) {
    known.push_back(workshop_.has_built(recipe) || !comparison_ ? recipe : known_as(recipe));
  }
  return workshop_.build(known);
}

program::Built Session::built(const Recipe& recipe) {
  return build_all({recipe}).front();
}

program::Built Session::build_with_guess(const Recipe& recipe, const Recipe* next) {
  // A guess at the next step pays only where a build is slow and leaves a core idle.
  const bool worthwhile = request_.jobs > std::ssize(program().sources) && !is_narrowed() &&
                          (program().has(Language::cxx) || program().has(Language::cuda));
  std::vector<Recipe> recipes{recipe};
  if (next != nullptr && worthwhile && !workshop_.has_built(recipe)) recipes.push_back(*next);
  return build_all(recipes).front();
}

const Session::Observation* Session::observe(const Recipe& recipe, const Recipe* next) {
  const program::Built result = build_with_guess(recipe, next);
  if (!result.ok()) return nullptr;
  if (!observed_.contains(result.executable)) {
    Run run = saved_or_run(result.executable, {recipe});
    Changes changes = comparison_->changes(run);
    observed_[result.executable] = {std::move(run), std::move(changes)};
  }
  return &observed_.at(result.executable);
}

void Session::observe_all(const std::vector<Recipe>& recipes) {
  progress_.begin_stage("");
  std::vector<fs::path> fresh;
  for (const program::Built& result : workshop_.build(recipes, "matrix")) {
    if (result.ok() && observed_.try_emplace(result.executable).second) {
      fresh.push_back(result.executable);
    }
  }
  const Limits limits = program().timeout_seconds > 0 ? Limits{program().timeout_seconds}
                                                      : program::limits_from(pace_, 100, 2);
  Progress running("running", fresh.size());
  parallel_for(fresh.size(), request_.jobs, [&](std::size_t i) {
    Observation& observation = observed_.at(fresh[i]);
    observation.run = runner_.run(fresh[i], limits);
    observation.changes = comparison_->changes(observation.run);
    running.advance();
  });
}

std::optional<Changes> Session::changes(const Recipe& recipe, const Recipe* next) {
  const Observation* observation = observe(recipe, next);
  if (observation == nullptr) return std::nullopt;
  return without_noise(observation->changes);
}

bool Session::agree(const Recipe& one, const Recipe& other, const Places* places) {
  build_all({one, other});
  const auto first = changes(one);
  const auto second = changes(other);
  if (!first || !second) return false;
  const Places apart = program::disagreements(*first, *second);
  // A run that was stopped has printed nothing to agree on.
  return std::none_of(apart.begin(), apart.end(), [&](const program::Place& place) {
    return places == nullptr || places->contains(place) || place == program::Place{};
  });
}

const Run& Session::run_of(const Recipe& recipe) {
  return observe(recipe, nullptr)->run;
}

Run Session::run_slowly(const Recipe& recipe, const Strings& launcher) {
  return runner_.run(built(recipe).executable, program::limits_from(pace_, 200, 10), {launcher});
}

Outputs Session::describe(const Recipe& recipe, const Places& places) {
  const Observation& seen = *observe(recipe, nullptr);
  Outputs outputs{comparison_->describe(seen.run, first_few(places)), places.size()};
  Changes worst = program::worst_first(program::only_at(seen.changes, places));
  worst.resize(std::min(worst.size(), outputs_in_full));
  const auto described = comparison_->describe(seen.run, program::places_of(worst));
  for (const program::Change& change : worst) {
    std::copy_if(described.begin(), described.end(), std::back_inserter(outputs.worst),
                 [&](const program::Difference& one) { return one.place == change.place; });
  }
  return outputs;
}

Outputs Session::describe_noise(const Places& places) {
  Outputs outputs = describe(b_, places);
  outputs.worst.clear();
  for (const Run& run : moved_runs_) {
    const auto again = comparison_->describe(run, first_few(places));
    for (std::size_t i = 0; i < again.size(); ++i) {
      if (outputs.first[i].reference == outputs.first[i].other) outputs.first[i] = again[i];
    }
  }
  return outputs;
}

}  // namespace fpmatrix::explain
