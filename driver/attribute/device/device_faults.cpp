#include <regex>

#include "driver/attribute/device/device_search.hpp"

#include <fmt/format.h>
#include "driver/attribute/undefined/faults.hpp"
#include "driver/code/syntax.hpp"
#include "support/resources.hpp"

namespace fpmatrix::explain {
namespace {

/// Once a fault is mended, the order of the additions may still move the last bits.
constexpr double least_shrinking_of_fault = 100;

Diagnostics device_findings(DeviceSearch& search, const fs::path& sanitizer, const char* tool) {
  ProgramExperiments& experiments = search.experiments;
  experiments.progress().begin_stage(fmt::format("running compute-sanitizer's {}", tool));
  // The reports go to a file, because a run that is stopped at its limit keeps no output.
  const fs::path log = fs::absolute(experiments.scratch()) / "sanitizer.log";
  write_file(log, "");
  experiments.run(
      experiments.built(experiments.a()).executable,
      {.seconds = 20 + 20 * experiments.slowest_run().seconds},
      {.launcher = {sanitizer, "--tool", tool, "--print-limit", "20", "--log-file", log}});
  Diagnostics found = device_sanitizer_reports(read_file(log));
  for (Diagnostic& one : found) {
    // The sanitizer may give only a file's name.
    for (const fs::path& file : search.users_files()) {
      if (one.file.is_relative() && file.filename() == one.file.filename()) one.file = file;
    }
  }
  std::erase_if(found, [](const Diagnostic& one) {
    return one.file.is_relative() || is_system_file(one.file);
  });
  for (Diagnostic& one : found) one.file = fs::canonical(one.file);
  return found;
}

/// Returns whether the patch removes the mismatch, or stops the results moving between runs.
bool is_cured_by(DeviceSearch& search, const pin::Patch& patch) {
  if (patch.files.empty()) return false;
  const auto run = search.run_patched(patch);
  if (!search.mismatch().empty() || !run)
    return search.is_reduced_in(run, least_shrinking_of_fault);
  ProgramExperiments& experiments = search.experiments;
  const Recipe patched = search.edited_sources.patched(experiments.a(), patch);
  constexpr int repeats = 6;
  for (int turn = 0; turn < repeats; ++turn) {
    if (!program::only_at(run->changes(experiments.run_slowly(patched)),
                          experiments.noise().results)
             .empty())
      return false;
  }
  return true;
}

Cause fault_at(DeviceSearch& search, const Diagnostics& places, const std::string& line_proof) {
  Suspect suspect;
  FaultSearch(search.experiments, search.code, search.edited_sources)
      .convict(suspect, places, line_proof);
  suspect.cause.confirmed = !line_proof.empty();
  return suspect.cause;
}

/// Returns the line with the barrier after its statement, or before it. Under a loop or a condition
/// that has no braces, the statement gets some.
std::string with_barrier(const std::string& line, const std::string& barrier, bool is_after) {
  const std::size_t start = line.find_first_not_of(" \t");
  const std::size_t end = line.rfind(';', line.find("//"));
  if (end == std::string::npos || start > end) return line;
  std::string statement = line.substr(start, end + 1 - start);
  statement = is_after ? statement + " " + barrier : barrier + " " + statement;
  static const std::regex declaration(R"(^(?!return|else)[\w:<>]+[ *&]+\w+ *[=;\[])");
  const bool needs_no_braces = std::regex_search(line.substr(start, 200), declaration);
  return line.substr(0, start) + (needs_no_braces ? statement : "{ " + statement + " }") +
         line.substr(end + 1);
}

bool uses_shared_memory(DeviceSearch& search) {
  const code::Instructions& all = search.code.whole(search.experiments.a()).instructions;
  return std::any_of(all.begin(), all.end(), [&](const code::Instruction& one) {
    return one.view == code::View::ptx && has_text(one.mnemonic, "shared") && !one.lines.empty() &&
           search.code.source_lines().user_line(one.lines.front());
  });
}

/// Returns the device's statements that add to memory, each made atomic.
std::vector<std::pair<pin::Line, std::string>> atomic_additions(DeviceSearch& search) {
  static const std::regex adding(R"((\*\w+|\w+\[[^;]*\]|\w+->\w+) *\+= *([^;]+);)");
  std::vector<std::pair<pin::Line, std::string>> found;
  for (const pin::Line& line : search.code.lines_of(search.experiments.a())) {
    const code::Instructions listed = search.code.side(search.experiments.a(), {line}).instructions;
    const std::string text = search.lines_of(line.file).at(line.line - 1);
    const bool stores = std::any_of(listed.begin(), listed.end(), [](auto& one) {
      return one.mnemonic.starts_with("st.global");
    });
    if (stores && text.size() < 1000 && std::regex_search(text, adding))
      found.emplace_back(line, std::regex_replace(text, adding, "atomicAdd(&$1, $2);"));
  }
  return found;
}

}  // namespace

std::optional<Cause> shared_memory_race(DeviceSearch& search, Strings& notes) {
  if (!uses_shared_memory(search)) return std::nullopt;
  const auto sanitizer = find_tool("compute-sanitizer");
  if (!sanitizer) {
    notes.emplace_back(
        "races on shared memory were not looked for; install compute-sanitizer, which is part of "
        "the CUDA Toolkit");
    return std::nullopt;
  }
  const Diagnostics races = device_findings(search, *sanitizer, "racecheck");
  if (races.empty()) return std::nullopt;
  search.experiments.progress().begin_stage("adding barriers");
  for (const auto& [barrier, is_after] : {std::pair("__syncwarp();", true),
                                          {"__syncthreads();", true},
                                          {"__syncthreads();", false}}) {
    const auto patch_of = [&, barrier = barrier, is_after = is_after](const Diagnostics& some) {
      std::map<pin::Line, std::string> texts;
      for (const Diagnostic& race : some)
        texts[{race.file, race.line}] =
            with_barrier(search.lines_of(race.file).at(race.line - 1), barrier, is_after);
      return search.patch_of(texts, "");
    };
    if (!is_cured_by(search, patch_of(races))) continue;
    const Diagnostics needed =
        minimal_items(races, [&](const Diagnostics& some, const Diagnostics*) {
          return is_cured_by(search, patch_of(some));
        }).value_or(races);
    Cause cause =
        fault_at(search, needed,
                 fmt::format("with {} {} only this, in a scratch copy, the mismatch is gone",
                             replace_all(barrier, ";", ""), is_after ? "after" : "before"));
    cause.outputs = search.keep(patch_of(needed));
    return cause;
  }
  return fault_at(search, races, "");
}

std::optional<Cause> other_device_fault(DeviceSearch& search) {
  using Edits = std::vector<std::pair<pin::Line, std::string>>;
  const auto patch_of = [&](const Edits& some) {
    return search.patch_of({some.begin(), some.end()}, "");
  };
  const auto cures = [&](const Edits& some, const Edits*) {
    return is_cured_by(search, patch_of(some));
  };
  if (const auto needed = minimal_items(atomic_additions(search), cures)) {
    Diagnostics places;
    for (const auto& [line, text] : *needed)
      places.push_back(
          {line.file, line.line, "several threads add to one place at once, and lose terms"});
    Cause cause = fault_at(search, places,
                           "with atomicAdd for only this, in a scratch copy, the mismatch is gone");
    cause.outputs = search.keep(patch_of(*needed));
    return cause;
  }
  const auto sanitizer = find_tool("compute-sanitizer");
  for (const char* tool : {"memcheck", "initcheck"}) {
    const Diagnostics found = sanitizer ? device_findings(search, *sanitizer, tool) : Diagnostics();
    if (!found.empty()) return fault_at(search, found, "");
  }
  return std::nullopt;
}

}  // namespace fpmatrix::explain
