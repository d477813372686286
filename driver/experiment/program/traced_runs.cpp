#include "driver/experiment/program/traced_runs.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "driver/intervene/trace/x86_trace.hpp"
#include "driver/subject/program/scripted_clock.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::experiment {
namespace {

struct CloseFile {
  void operator()(FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<FILE, CloseFile>;

/// A named pipe with both ends open. Reading from it waits until `writing_end` is closed, whether
/// or not the program ever opens the pipe.
struct NamedPipe {
  explicit NamedPipe(const fs::path& file) : path(fs::absolute(file)) {
    fs::remove(path);
    // Opening one end waits for the other, unless the pipe is open in both directions meanwhile.
    const OpenFile both(mkfifo(path.c_str(), 0600) == 0 ? std::fopen(path.c_str(), "r+e")
                                                        : nullptr);
    if (both) writing_end.reset(std::fopen(path.c_str(), "we"));
    if (writing_end) reading_end.reset(std::fopen(path.c_str(), "re"));
    if (!reading_end)
      throw Error("cannot make the pipe {}: {}", path.string(), std::strerror(errno));
  }

  fs::path path;
  OpenFile writing_end;
  OpenFile reading_end;
};

}  // namespace

std::optional<trace::PairedTraces> run_traced(ProgramExperiments& experiments,
                                              const TracedPair& builds,
                                              const trace::PairingOptions& options,
                                              double seconds) {
  const ScratchFolder folder;
  std::array pipes{NamedPipe(folder.path() / "a"), NamedPipe(folder.path() / "b")};
  const std::array executables{experiments.built(builds[0].trial.recipe).executable,
                               experiments.built(builds[1].trial.recipe).executable};
  std::array<program::Run, 2> runs;
  trace::PairedTraces found;

  const auto run = [&](std::size_t side) {
    const OpenFile closed_afterwards = std::move(pipes[side].writing_end);
    program::RunOptions run_options = program::with_equal_clocks();
    run_options.environment.insert(builds[side].trial.environment.begin(),
                                   builds[side].trial.environment.end());
    run_options.environment[assembly::trace_variable] = pipes[side].path;

    runs[side] = experiments.run(executables[side], {.seconds = 10 + 4 * seconds}, run_options);
  };
  const auto compare = [&] {
    // A program ends at its next write once nobody reads its trace.
    const std::array ends{std::move(pipes[0].reading_end), std::move(pipes[1].reading_end)};
    const auto side = [&](std::size_t k) {
      return trace::TracedSide{builds[k].sites,
                               [file = ends[k].get()](char* bytes, std::size_t size) {
                                 return std::fread(bytes, 1, size, file);
                               }};
    };
    found = trace::pair_traces(side(0), side(1), options);
  };
  parallel_for(3, 3, [&](std::size_t task) { task < 2 ? run(task) : compare(); });

  const std::array expected{Changes(), *experiments.changes(experiments.whole_b())};
  const auto prints_as_expected = [&](std::size_t side) {
    return experiments.changes_of(runs[side]) == expected[side];
  };
  if (found.is_whole)
    return prints_as_expected(0) && prints_as_expected(1) ? std::optional(found) : std::nullopt;
  // The runs were ended early. Tracing changes no value, so the same code is checked without it.
  const auto checks = experiments.try_all({builds[0].untraced(), builds[1].untraced()});
  const bool is_faithful = checks[0].changes == expected[0] && checks[1].changes == expected[1];
  return is_faithful ? std::optional(found) : std::nullopt;
}

}  // namespace fpmatrix::experiment
