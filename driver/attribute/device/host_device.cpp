#include "driver/attribute/device/host_device.hpp"

#include "driver/attribute/device/device_search.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {
namespace {

std::optional<Cause> suspected_order(ProgramExperiments& experiments, CodeView& code) {
  Cause cause{.mechanism = "summation-order",
              .evidence = "threads exchange values here, so the device may add in another order"};
  for (const pin::Line& line : code.lines_of(experiments.a())) {
    const code::Instructions instructions = code.side(experiments.a(), {line}).instructions;
    if (std::any_of(instructions.begin(), instructions.end(),
                    [](auto& one) { return one.operation == code::Operation::exchange; })) {
      cause.lines.push_back(blamed_line(line, false, experiments.program().folder));
    }
  }
  return cause.lines.empty() ? std::nullopt : std::optional(cause);
}

}  // namespace

std::vector<Cause> causes_beyond_flags(ProgramExperiments& experiments, CodeView& code,
                                       EditedSources& edited_sources, Strings& notes) {
  DeviceSearch search(experiments, code, edited_sources);
  const bool is_unstable = !experiments.noise().results.empty();
  if (search.mismatch().empty() && !is_unstable) return {};
  std::vector<Cause> causes;
  std::vector<Cause> suspected;
  const auto add = [&](const std::optional<Cause>& cause) {
    if (cause) (cause->confirmed ? causes : suspected).push_back(*cause);
  };
  add(shared_memory_race(search, notes));
  if (!search.mismatch().empty()) add(reduced_precision_inputs(search));
  // What is left of a mismatch that was far larger is rounding, and beside the point.
  if (!causes.empty()) return causes;
  if (!search.mismatch().empty()) add(device_maths_library(search));
  if (search.mismatch().empty() && !is_unstable) return causes;
  DeviceOrder order = order_of_device_sums(search);
  // A sum of terms from a maths function may differ for both reasons, and then needs both undone.
  if (!order.cause && !suspected.empty() && suspected.back().mechanism == "math-library") {
    DeviceSearch levelled = search;
    const Cause maths = with_maths_rounded_alike(levelled);
    if (maths.confirmed) order = order_of_device_sums(levelled);
    if (order.cause) {
      suspected.pop_back();
      causes.push_back(maths);
    }
  }
  add(order.cause);
  if (order.is_whole && !suspected.empty() && suspected.front().mechanism == undefined_behaviour) {
    const BlamedLine& line = suspected.front().lines.front();
    notes.push_back(fmt::format("{} at {}:{}; no experiment ties that to this mismatch",
                                suspected.front().evidence, line.file, line.line));
  }
  if (order.is_whole) return causes;
  if (!order.cause) add(other_device_fault(search));
  if (!causes.empty() && causes.back().mechanism == undefined_behaviour) return causes;
  if (order.is_refuted) {
    notes.emplace_back("making the sums exact did not remove the difference");
  } else if (!order.cause) {
    add(suspected_order(experiments, code));
    if (!order.obstacle.empty())
      notes.push_back("the order of sums was not tested: " + order.obstacle);
  }
  if (suspected.empty() && !is_unstable)
    suspected.push_back({.evidence = causes.empty() ? "build A seems to print a mismatch too"
                                                    : "some of the mismatch is left"});
  append(causes, suspected);
  return causes;
}

}  // namespace fpmatrix::explain
