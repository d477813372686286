#include "driver/attribute/program/host_device.hpp"

#include <regex>
#include "driver/attribute/program/mismatch.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {
namespace {

using Sites = std::vector<pin::Site>;

int mismatches_in(ProgramExperiments& experiments, const Recipe& recipe) {
  int count = count_mismatches(experiments.run_of(recipe).standard_error);
  for (const std::string& stream : experiments.run_of(recipe).streams)
    count += count_mismatches(stream);
  return count;
}

/// Returns whether the call's result can depend on the maths library. IEEE 754 fixes the results of
/// the other functions.
bool varies_between_libraries(const pin::Site& site) {
  static const std::regex varying(
      "(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma|[jy]["
      "01n])f?");
  return site.kind == pin::Kind::maths_call && std::regex_match(site.callee, varying);
}

bool is_single(const pin::Site& site) {
  return site.types == Strings{"float"};
}

/// Returns a patch that rounds these device calls, and the host's calls to the same functions, so
/// that both libraries give the same result. See with_call_rounded.
pin::Patch rounding_patch(const Sites& on_device, const Sites& all) {
  const auto stem = [](const pin::Site& site) {
    return site.callee.substr(0, site.callee.find_last_not_of('f') + 1);
  };
  std::set<std::tuple<pin::Line, std::string, bool>> calls;
  for (const pin::Site& site : on_device) {
    calls.emplace(site.place, site.callee, is_single(site));
    for (const pin::Site& other : all) {
      if (!other.device && stem(other) == stem(site) && is_single(other) == is_single(site)) {
        calls.emplace(other.place, other.callee, is_single(other));
      }
    }
  }
  pin::Patch patch;
  for (const auto& [place, callee, single] : calls) {
    std::string& text = patch.files.try_emplace(place.file, read_file(place.file)).first->second;
    const std::string_view line = split(text, '\n').at(place.line - 1);
    text.replace(line.data() - text.data(), line.size(),
                 with_call_rounded(std::string(line), callee, single));
  }
  return patch;
}

Cause library_cause(ProgramExperiments& experiments, const Sites& sites, bool confirmed) {
  Cause cause{.mechanism = "math-library", .confirmed = confirmed};
  pin::Lines lines;
  Strings callees;
  for (const pin::Site& site : sites) {
    if (!contains(callees, site.callee)) callees.push_back(site.callee);
    if (!lines.insert(site.place).second) continue;
    cause.lines.push_back(blamed_line(site.place, confirmed, experiments.program().folder));
  }
  cause.evidence = fmt::format("the device takes {} from CUDA's library, and the host from its own",
                               join(callees, ", "));
  return cause;
}

std::optional<Cause> order_cause(ProgramExperiments& experiments, CodeView& code) {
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
                                       EditedSources& edited_sources) {
  const int before = mismatches_in(experiments, experiments.a());
  if (before == 0) return {};
  experiments.progress().begin_stage("comparing the host's and the device's maths");
  Sites all = edited_sources.pinner() != nullptr ? edited_sources.pinner()->sites() : Sites();
  std::erase_if(all, std::not_fn(varies_between_libraries));
  Sites on_device = all;
  std::erase_if(on_device, [](const pin::Site& site) { return !site.device; });
  const auto levelled = [&](const Sites& sites) {
    return edited_sources.patched(experiments.a(), rounding_patch(sites, all));
  };
  const auto left_after = [&](const Sites& sites) {
    const Recipe recipe = levelled(sites);
    return experiments.built(recipe).ok() ? mismatches_in(experiments, recipe) : before;
  };
  const int left = on_device.empty() ? before : left_after(on_device);
  std::vector<Cause> causes;
  if (left < before) {
    const Sites needed = *minimal_items(
        on_device, [&](const Sites& now, const Sites*) { return left_after(now) <= left; });
    Cause& cause = causes.emplace_back(library_cause(experiments, needed, true));
    cause.line_proof =
        "with this function rounded alike on host and device, in a scratch copy, "
        "the program no longer prints the mismatch";
    const Recipe recipe = levelled(needed);
    cause.outputs = experiments.describe(recipe, program::places_of(*experiments.changes(recipe)));
    for (program::OutputDifference& one : cause.outputs.first) std::swap(one.reference, one.other);
  } else if (!on_device.empty()) {
    causes.push_back(library_cause(experiments, on_device, false));
  }
  if (left == 0) return causes;
  if (const auto order = order_cause(experiments, code)) causes.push_back(*order);
  if (causes.empty()) causes.push_back({.evidence = "build A seems to print a mismatch too"});
  return causes;
}

}  // namespace fpmatrix::explain
