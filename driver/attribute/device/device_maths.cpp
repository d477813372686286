#include "driver/attribute/device/device_maths.hpp"

#include <fmt/format.h>

#include <regex>

#include "driver/attribute/device/device_search.hpp"
#include "driver/attribute/program/suspect.hpp"
#include "driver/attribute/runs/library_call.hpp"
#include "driver/experiment/runs/device_calls.hpp"

namespace fpmatrix::explain {
namespace {

using Sites = std::vector<pin::Site>;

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
pin::Patch rounding_patch(const DeviceSearch& search, const Sites& on_device, const Sites& all) {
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
  std::map<pin::Line, std::string> texts;
  for (const auto& [place, callee, single] : calls) {
    std::string& text =
        texts.try_emplace(place, search.lines_of(place.file).at(place.line - 1)).first->second;
    text = with_call_rounded(text, callee, single);
  }
  return search.patch_of(texts, "");
}

Cause device_library_cause(ProgramExperiments& experiments, const Sites& sites, bool confirmed) {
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

/// Returns the calls of such functions, and those of them that are on the device.
std::pair<Sites, Sites> maths_sites(DeviceSearch& search) {
  const pin::Pinner* pinner = search.edited_sources.pinner();
  Sites all = pinner != nullptr ? pinner->sites() : Sites();
  std::erase_if(all, std::not_fn(varies_between_libraries));
  Sites on_device = all;
  std::erase_if(on_device, [](const pin::Site& site) { return !site.device; });
  return {all, on_device};
}

/// Adds, for each function, an argument of the host's for which the device gives another result.
void add_differing_calls(ProgramExperiments& experiments, const Sites& sites, Cause& cause) {
  MathsTable table(experiments.scratch());
  experiments.run(experiments.built(experiments.a()).executable,
                  program::limits_from(experiments.slowest_run(), 50, 5), table.recording());
  const auto site_of = [&](const maths_calls::Call& call) {
    return std::find_if(sites.begin(), sites.end(), [&](const pin::Site& site) {
      return is_single(site) == call.is_single &&
             (site.callee == name_of(call) || site.callee + "f" == name_of(call));
    });
  };
  std::vector<maths_calls::Call> calls = table.samples();
  std::erase_if(calls, [&](auto& call) { return site_of(call) == sites.end(); });
  const std::vector<double> results = results_on_device(experiments, calls);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const bool is_shown = !cause.calls.empty() && cause.calls.back().function == name_of(calls[i]);
    if (is_shown || results[i] == calls[i].result || std::isnan(calls[i].result)) continue;
    LibraryCall& call =
        cause.calls.emplace_back(library_call(calls[i], calls[i].result, results[i]));
    call.sides = {"host", "device"};
    call.file = shown_path(site_of(calls[i])->place.file, experiments.program().folder);
    call.line = site_of(calls[i])->place.line;
  }
}

}  // namespace

std::string with_call_rounded(const std::string& line, const std::string& callee, bool is_float) {
  const std::regex call(R"((?:\bstd::|::|\b))" + callee + R"(\s*\()");
  if (!is_float) return std::regex_replace(line, call, "(double)(float)$&");
  const bool suffixed = callee.ends_with('f') && callee != "erf";
  // The factor widens the first argument to double, which selects the double overload.
  return std::regex_replace(
      line, call, "(float)" + callee.substr(0, callee.size() - (suffixed ? 1 : 0)) + "(1.0 * ");
}

std::optional<Cause> device_maths_library(DeviceSearch& search) {
  // Scanning the sources is slow with headers such as Thrust's.
  if (search.code.calls(search.experiments.a(), {}).empty()) return std::nullopt;
  search.experiments.progress().begin_stage("comparing the host's and the device's maths");
  const auto [all, on_device] = maths_sites(search);
  if (on_device.empty()) return std::nullopt;
  const auto run_with = [&, &all = all](const Sites& sites) {
    return search.run_patched(rounding_patch(search, sites, all));
  };
  const auto levelled = run_with(on_device);
  // Where results move between runs, or are sums, two may come to agree by chance.
  const bool is_confirmed =
      search.has_fewer_mismatches(levelled) &&
      (search.count_in(*levelled) == 0 || search.experiments.noise().results.empty());
  const Sites needed =
      !is_confirmed ? on_device : *minimal_items(on_device, [&](const Sites& some, const Sites*) {
        const auto run = run_with(some);
        return run && search.count_in(*run) <= search.count_in(*levelled);
      });
  Cause cause = device_library_cause(search.experiments, needed, is_confirmed);
  add_differing_calls(search.experiments, needed, cause);
  if (!is_confirmed) return cause;
  cause.line_proof =
      "with this function rounded alike on host and device, in a scratch copy, "
      "the program no longer prints the mismatch";
  cause.outputs = search.keep(rounding_patch(search, needed, all));
  return cause;
}

Cause with_maths_rounded_alike(DeviceSearch& search) {
  const auto [all, on_device] = maths_sites(search);
  const pin::Patch patch = rounding_patch(search, on_device, all);
  Cause cause =
      device_library_cause(search.experiments, on_device, search.run_patched(patch).has_value());
  if (!cause.confirmed) return cause;
  // The experiment shows that some of the calls matter, and not which.
  for (BlamedLine& line : cause.lines) line.confirmed = cause.lines.size() == 1;
  cause.line_proof =
      "exact sums remove the mismatch only once this is rounded alike on host and device too";
  add_differing_calls(search.experiments, on_device, cause);
  search.keep(patch);
  return cause;
}

}  // namespace fpmatrix::explain
