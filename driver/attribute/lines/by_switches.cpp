#include "driver/attribute/lines/function_search.hpp"
#include "driver/attribute/lines/interventions.hpp"
#include "driver/attribute/lines/narrowing.hpp"

namespace fpmatrix::explain {
namespace {

/// Returns the pairs of builds to search, in order. A lone suspect is first sought in A and B
/// themselves, and one of several only in its own two builds.
std::vector<BuildPair> pairs_for(const ProgramExperiments& experiments, const Suspect& suspect,
                                 bool is_alone) {
  std::vector<BuildPair> pairs{{suspect.loose(), suspect.strict(), experiments.open_sources()}};
  if (!is_alone) return pairs;
  BuildPair whole{experiments.b(), experiments.a(), experiments.open_sources()};
  if (!suspect.cause.in_b) std::swap(whole.loose, whole.strict);
  if (suspect.trigger.empty()) pairs.clear();
  pairs.insert(pairs.begin(), whole);
  return pairs;
}

/// Searches with run-time switches, which take one build and many runs. Returns true if that
/// accounts for the whole difference between A and B.
bool search_by_runs(const LineSearch& search, Suspect& suspect, bool is_alone) {
  const auto& [experiments, code, edited_sources, proved] = search;
  std::vector<BuildPair> pairs = pairs_for(experiments, suspect, is_alone);
  for (BuildPair& pair : pairs) {
    const bool is_whole = is_alone && &pair == pairs.data();
    // Skip the search for files if those of A against B are known already, or if runs are slow and
    // so better spent on functions.
    const bool needs_files = !(is_whole && experiments.is_narrowed()) && !experiments.runs_slowly();
    if (code.is_large() && pair.sources.size() > 1 && needs_files) {
      experiments.progress().begin_stage("finding the files");
      if (const auto sources = sources_that_matter(experiments, pair.loose, pair.strict)) {
        pair.sources = *sources;
        suspect.cause.files = shown_paths(experiments, *sources);
        proved.announce_files(suspect);
      }
    }
    if (search_by_switches(experiments, code, edited_sources, pair, suspect, proved))
      return is_whole;
    // Instruction switches prove their mechanism, but functions and pins find the lines of any
    // mechanism. A guessed suspect must therefore use them in its own two builds.
    if (is_whole && suspect.is_guessed) continue;
    if (code.is_large() &&
        search_by_functions(experiments, code, edited_sources, pair, suspect, proved)) {
      return is_whole;
    }
    if (!code.is_large()) break;
  }
  return false;
}

}  // namespace

bool find_lines_by_switches(const LineSearch& search, Suspects& suspects, bool restored) {
  for (Suspect& suspect : suspects) {
    if (suspect.settled || (suspect.is_named && !search.code.is_large())) continue;
    restored |= search_by_runs(search, suspect, suspects.size() == 1);
    search.proved.announce_lines(suspect);
  }
  return restored;
}

}  // namespace fpmatrix::explain
