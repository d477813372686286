#include "driver/attribute/significance/divergence.hpp"

#include "driver/attribute/program/suspect.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/significance/allowance.hpp"
#include "driver/experiment/program/traced_runs.hpp"
#include "driver/subject/program/fields.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using trace::Kind;
using trace::Pattern;

std::string number_text(double value, const trace::Field& field) {
  return field.lane_bytes == 4 && !field.is_integer ? fmt::to_string(static_cast<float>(value))
                                                    : fmt::to_string(value);
}

/// Returns the result, or for a decision a phrase such as "0 < 0 is false" or "floor(2.5) is 2".
std::string record_text(const trace::Record& record, const TracedBuild& build) {
  const trace::Site& site = build.sites[record.site];
  std::string result = number_text(record.result, site.result);
  if (!site.is_decision()) return result;
  const std::string x = number_text(record.operands[0], site.operands[0]);
  const std::string y = number_text(record.operands[1], site.operands[1]);
  if (site.kind == Kind::to_integer)
    return fmt::format("{}({}) is {}", build.places[record.site].name, x, result);
  if (std::isnan(record.result)) return fmt::format("{} and {} are unordered", x, y);
  if (site.kind == Kind::order)
    return fmt::format("{} {} {}", x, record.result > 0 ? "<" : record.result < 0 ? ">" : "==", y);
  return fmt::format("{} {} {} is {}", x, site.kind == Kind::less ? "<" : "==", y,
                     record.result != 0);
}

TracePoint point_at(const TracedPlace& place, const fs::path& folder) {
  if (!fs::is_regular_file(place.line.file)) return {place.line.file, place.line.line};
  const BlamedLine line = blamed_line(place.line, true, folder);
  return {line.file, line.line, line.text};
}

/// Returns the number that differs most, relatively.
std::optional<program::OutputDifference> widest_difference(const AllDigits& outputs) {
  for (const program::Change& change : program::worst_first(outputs.changes(outputs.of_b()))) {
    if (change.relative != program::Change::not_comparable)
      return outputs.of_a().describe(outputs.of_b(), {change.place}).front();
  }
  return std::nullopt;
}

std::string summary_of(Pattern pattern, const std::optional<trace::Gap>& gap) {
  switch (pattern) {
    case Pattern::drift:
      return gap->steps == 1 ? "one rounding differs, and nothing amplifies it"
                             : fmt::format("steady drift: small differences add up over {}",
                                           counted(gap->steps, "operation"));
    case Pattern::cancellation:
      return "cancellation: subtracting nearly equal numbers magnifies a small difference";
    case Pattern::amplification:
      return "amplification: a few sensitive operations magnify a small difference";
    case Pattern::chaos:
      return fmt::format("chaos: the gap grows exponentially, over {} operations", gap->steps);
    case Pattern::decision:
      return "a flipped decision: the runs take different paths, and the gap appears at once";
  }
  return "";
}

void add_pattern(const trace::PairedTraces& traces, const TracedBuild& a, bool has_sizeless_change,
                 const fs::path& folder, Divergence& result) {
  const std::optional<trace::Gap>& gap = traces.watched_gap;
  std::optional<Pattern> pattern;
  if (gap) pattern = trace::pattern_of(*gap, a.sites);
  // After chaos, decisions flip as a matter of course.
  if (traces.first_decision && pattern != Pattern::chaos &&
      (has_sizeless_change || (!gap && traces.one_side_went_on)))
    pattern = Pattern::decision;
  if (!pattern) return;
  static const Strings names{"drift", "cancellation", "amplification", "chaos", "decision"};
  result.pattern = names[static_cast<std::size_t>(*pattern)];
  result.summary = summary_of(*pattern, gap);
  if (pattern == Pattern::decision) return;
  const bool is_one_step = pattern == Pattern::cancellation;
  const auto& [last, other] = gap->by_line;
  const trace::Gap::Growth growth = is_one_step              ? gap->largest_step
                                    : last.bits > other.bits ? last
                                                             : other;
  if (growth.bits < 2 || (pattern == Pattern::drift && gap->steps == 1)) return;
  result.growth = point_at(a.places[growth.site], folder);
  result.growth_factor = std::exp2(growth.bits);
}

/// Returns whether text, a count or the exit status differs, which only a decision can bring about.
bool has_sizeless_change(const AllDigits& outputs) {
  const Changes changes = outputs.changes(outputs.of_b());
  return std::any_of(changes.begin(), changes.end(), [&](const program::Change& change) {
    const std::string_view number = outputs.of_a().number_at(change.place);
    return change.place.stream <= 0 &&
           (number.empty() || (program::last_digit_of(number) == 0 &&
                               outputs.digits() != program::Digits::as_written));
  });
}

std::string obstacle(const ProgramExperiments& experiments, const Explanation& answer) {
  if (experiments.program().has(program::Language::cuda)) return "CUDA programs are not traced";
  if (!experiments.has_sources()) return "a program is traced only if its sources are given";
  if (experiments.has_launcher()) return "runs behind a launcher are not traced";
  if (experiments.uses_threads() && experiments.a().launch != experiments.b().launch)
    return "threads are not traced under two environments, as they may share out the work "
           "otherwise";
  if (answer.verdict == "nondeterministic") return "runs that do not repeat are not traced";
  return "";
}

}  // namespace

Divergence find_divergence(ProgramExperiments& experiments, CodeView& code,
                           const AllDigits& outputs, const Explanation& answer,
                           Deadline::Time deadline) {
  Divergence result{.left_out = obstacle(experiments, answer)};
  if (!result.left_out.empty()) return result;
  const double seconds = allowance(std::max(0.5, experiments.round_seconds() / 20), deadline);
  // The search has already compiled the open sources for switches.
  constexpr double seconds_for_other_sources = 2;
  if (experiments.round_seconds() <= allowance(seconds_for_other_sources, deadline))
    experiments.narrow_to(std::nullopt);
  const auto has_cause = [&](const char* mechanism) {
    return std::any_of(answer.causes.begin(), answer.causes.end(),
                       [&](const Cause& cause) { return cause.mechanism == mechanism; });
  };
  trace::PairingOptions options{.expects_large_gaps =
                                    answer.significance->verdict == RoundingVerdict::beyond &&
                                    !has_cause("reassociation")};
  if (const auto widest = widest_difference(outputs)) {
    options.watched = {
        program::double_of(widest->reference), program::double_of(widest->other),
        std::max(program::last_digit_of(widest->reference), program::last_digit_of(widest->other)) /
            2};
  }
  TracedPair builds;
  const auto run = [&] {
    std::optional<Deadline::Time> end;
    options.is_out_of_time = [&] {
      if (!end) end = Deadline::after(seconds);
      return std::chrono::steady_clock::now() > *end;
    };
    return run_traced(experiments, builds, options, seconds);
  };
  std::optional<trace::PairedTraces> traces;
  options.is_one_executable =
      answer.verdict == "explained" && answer.causes.size() == 1 && has_cause("fma-contraction");
  // If switches cannot stand for one build, the two builds are traced separately.
  for (; !traces; options.is_one_executable = false) {
    try {
      builds = options.is_one_executable
                   ? traced_with_switches(experiments, code, answer.causes.front().in_b)
                   : traced_separately(experiments, code);
      traces = run();
      if (!traces) throw Error("the traced programs do not print what the builds print");
      result.is_exact = options.is_one_executable;
    } catch (const Error& error) {
      if (!options.is_one_executable) return {.left_out = first_error(error.what())};
    }
  }
  const fs::path& folder = experiments.program().folder;
  const auto point_of =
      [&](const std::optional<trace::Parting>& parting) -> std::optional<TracePoint> {
    if (!parting) return std::nullopt;
    TracePoint point = point_at(builds[0].places[parting->a.site], folder);
    point.execution = parting->execution;
    point.a = record_text(parting->a, builds[0]);
    point.b = record_text(parting->b, builds[1]);
    return point;
  };
  result.first_value = point_of(traces->first_value);
  result.first_decision = point_of(traces->first_decision);
  result.operations = traces->operations;
  if (traces->is_whole)
    add_pattern(*traces, builds[0], has_sizeless_change(outputs), folder, result);
  if (!traces->is_whole) {
    result.left_out =
        fmt::format("the trace ended after {:.2g} operations; a --budget allows more time",
                    static_cast<double>(traces->operations));
  } else if (experiments.uses_threads()) {
    result.left_out = "only the first thread was traced";
  } else if (result.is_exact && experiments.is_narrowed()) {
    result.left_out =
        fmt::format("the trace covers only {}", as_many_as_fit(answer.narrowed_to, 50));
  }
  return result;
}

}  // namespace fpmatrix::explain
