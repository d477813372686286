#include "driver/explain/host_device.hpp"

#include "driver/explain/minimise.hpp"
#include "driver/explain/mismatch.hpp"

namespace fpmatrix::explain {
namespace {

using Sites = std::vector<pin::Site>;

int mismatches_in(Session& session, const Recipe& recipe) {
  int count = 0;
  for (const std::string& stream : session.run_of(recipe).streams)
    count += count_mismatches(stream);
  return count;
}

/// IEEE 754 fixes the results of the others.
bool varies_between_libraries(const pin::Site& site) {
  static const std::regex varying(
      "(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma|[jy]["
      "01n])f?");
  return site.kind == pin::Kind::maths_call && std::regex_match(site.callee, varying);
}

bool is_single(const pin::Site& site) {
  return site.types == Strings{"float"};
}

/// Levels the device's calls, and the host's calls to the same functions.
pin::Patch levelling(const Sites& on_device, const Sites& all) {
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
                 with_call_levelled(std::string(line), callee, single));
  }
  return patch;
}

Cause library_cause(Session& session, const Sites& sites, bool confirmed) {
  Cause cause{.mechanism = "math-library", .confirmed = confirmed};
  pin::Lines lines;
  Strings callees;
  for (const pin::Site& site : sites) {
    if (!contains(callees, site.callee)) callees.push_back(site.callee);
    if (!lines.insert(site.place).second) continue;
    cause.lines.push_back(blamed_line(site.place, confirmed, session.program().folder));
  }
  cause.evidence = fmt::format("the device takes {} from CUDA's library, and the host from its own",
                               join(callees, ", "));
  return cause;
}

std::optional<Cause> order_cause(Session& session, CodeView& code) {
  Cause cause{.mechanism = "summation-order",
              .evidence = "threads exchange values here, so the device may add in another order"};
  for (const pin::Line& line : code.lines_of(session.a())) {
    const code::Instructions instructions = code.side(session.a(), {line}).instructions;
    if (std::any_of(instructions.begin(), instructions.end(),
                    [](auto& one) { return one.operation == code::Operation::exchange; })) {
      cause.lines.push_back(blamed_line(line, false, session.program().folder));
    }
  }
  return cause.lines.empty() ? std::nullopt : std::optional(cause);
}

}  // namespace

std::vector<Cause> causes_beyond_flags(Session& session, CodeView& code, Mirrors& mirrors) {
  const int before = mismatches_in(session, session.a());
  if (before == 0) return {};
  session.progress().begin_stage("comparing the host's and the device's maths");
  Sites all = mirrors.pinner() != nullptr ? mirrors.pinner()->sites() : Sites();
  std::erase_if(all, std::not_fn(varies_between_libraries));
  Sites on_device = all;
  std::erase_if(on_device, [](const pin::Site& site) { return !site.device; });
  const auto levelled = [&](const Sites& sites) {
    return mirrors.patched(session.a(), levelling(sites, all));
  };
  const auto left_after = [&](const Sites& sites) {
    const Recipe recipe = levelled(sites);
    return session.built(recipe).ok() ? mismatches_in(session, recipe) : before;
  };
  const int left = on_device.empty() ? before : left_after(on_device);
  std::vector<Cause> causes;
  if (left < before) {
    const Sites needed = *minimal_items(
        on_device, [&](const Sites& now, const Sites*) { return left_after(now) <= left; });
    Cause& cause = causes.emplace_back(library_cause(session, needed, true));
    cause.line_proof =
        "with this function rounded alike on host and device, in a scratch copy, "
        "the program no longer prints the mismatch";
    const Recipe recipe = levelled(needed);
    cause.outputs = session.describe(recipe, program::places_of(*session.changes(recipe)));
    for (program::Difference& one : cause.outputs.first) std::swap(one.reference, one.other);
  } else if (!on_device.empty()) {
    causes.push_back(library_cause(session, on_device, false));
  }
  if (left == 0) return causes;
  if (const auto order = order_cause(session, code)) causes.push_back(*order);
  if (causes.empty()) causes.push_back({.evidence = "build A seems to print a mismatch too"});
  return causes;
}

}  // namespace fpmatrix::explain
