#include "driver/attribute/program/suspect.hpp"
#include "driver/attribute/runs/library_call.hpp"
#include "driver/attribute/runs/run_causes.hpp"
#include "driver/experiment/runs/binary_listing.hpp"

namespace fpmatrix::explain {
namespace {

constexpr std::size_t most_calls_shown = 3;

std::optional<pin::Line> line_of(RunPair& pair, const DifferingCall& call) {
  const fs::path binary = file_at(pair.experiments, pair.to, call.binary);
  const auto frames = frames_at(binary, {call_before(binary, call.return_address, call.symbol)},
                                pair.experiments.scratch());
  return frames.empty() ? std::nullopt : own_line(frames.front());
}

LibraryCall described(RunPair& pair, const DifferingCall& call,
                      const std::optional<pin::Line>& line) {
  LibraryCall shown = library_call(call.call, call.recorded, call.call.result);
  if (!line) return shown;
  shown.file = shown_path(line->file, pair.experiments.program().folder);
  shown.line = line->line;
  return shown;
}

/// Records the calls of `from`. Returns the outputs that are restored if `to` gets those results,
/// or nothing if recording itself changes an output.
std::optional<Places> exchange_results(RunPair& pair, MathsTable& table) {
  const program::Run recorded = pair.experiments.run(
      pair.experiments.built(pair.from).executable,
      program::limits_from(pair.experiments.slowest_run(), 50, 5), table.recording());
  if (pair.experiments.changes_of(recorded) != pair.experiments.changes(pair.from) ||
      table.samples().empty())
    return std::nullopt;
  return pair.resolved_by({}, table.taking_all_results());
}

}  // namespace

std::optional<Cause> differing_maths_calls(RunPair& pair) {
  MathsTable table(pair.experiments.scratch());
  const std::optional<Places> resolved = exchange_results(pair, table);
  const std::vector<DifferingCall> calls = table.differing_calls();
  if (!resolved || calls.empty() || (resolved->empty() && !table.is_full())) return std::nullopt;
  Cause cause{.mechanism = "math-library", .confirmed = !resolved->empty()};
  std::optional<Subset> needed;
  if (cause.confirmed) {
    needed = minimal_subset(calls.size(), [&](const Subset& some, const Subset*) {
      return includes(pair.resolved_by({}, table.taking_results_of(some)), *resolved);
    });
    pair.close(*resolved, cause);
  } else {
    cause.notes.push_back(
        fmt::format("only the first {} distinct calls were compared; a shorter run may confirm it",
                    maths_calls::Table::most_calls));
  }
  Strings functions;
  pin::Lines lines;
  for (const DifferingCall& call : select(calls, needed.value_or(all_parts(calls.size())))) {
    const auto line = line_of(pair, call);
    const bool is_new_line = line && lines.insert(*line).second;
    if (is_new_line)
      cause.lines.push_back(
          blamed_line(*line, needed.has_value(), pair.experiments.program().folder));
    const bool is_new_function = !contains(functions, name_of(call.call));
    if (is_new_function) functions.push_back(name_of(call.call));
    if ((is_new_line || is_new_function) && cause.calls.size() < most_calls_shown)
      cause.calls.push_back(described(pair, call, line));
  }
  cause.evidence = fmt::format(
      "for the same arguments, the two sides get different results from {}", join(functions, ", "));
  if (needed) cause.line_proof = "giving only these calls A's results removes the difference";
  return cause;
}

void add_run_time_evidence(ProgramExperiments& experiments, std::vector<Cause>& causes) {
  const auto& links = experiments.program().links;
  const bool has_library = std::any_of(links.begin(), links.end(), [](const program::Link& link) {
    return link.kind == program::Link::Kind::shared_library;
  });
  if (experiments.gpu() != 0) return;
  for (Cause& cause : causes) {
    RunPair pair(experiments, experiments.whole_a(), experiments.whole_b());
    if (cause.mechanism == "flush-to-zero" && has_library && cause.binaries.empty()) {
      const std::optional<Cause> found = flushing_binary(pair);
      if (!found) continue;
      cause.evidence = found->evidence;
      cause.binaries = found->binaries;
    }
    if (cause.mechanism != "math-library" || !cause.calls.empty()) continue;
    MathsTable table(experiments.scratch());
    if (!exchange_results(pair, table)) continue;
    for (const DifferingCall& call : table.differing_calls()) {
      const auto line = line_of(pair, call);
      const bool is_blamed =
          std::any_of(cause.lines.begin(), cause.lines.end(), [&](const BlamedLine& one) {
            return line && one.line == line->line &&
                   one.file == shown_path(line->file, experiments.program().folder);
          });
      if (!is_blamed && !cause.lines.empty()) continue;
      cause.calls.push_back(described(pair, call, line));
      break;
    }
  }
}

}  // namespace fpmatrix::explain
