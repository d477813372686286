#include "driver/attribute/lines/line_search.hpp"

#include "driver/attribute/lines/function_search.hpp"
#include "driver/attribute/lines/line_scores.hpp"
#include "driver/attribute/lines/narrowing.hpp"
#include "driver/attribute/lines/value_exchange.hpp"

namespace fpmatrix::explain {
namespace {

constexpr std::size_t most_suspected_lines = 5;

std::string proof_in(bool in_b) {
  return in_b ? "computing only this as A does, in a scratch copy built as B, gives A's output"
              : "computing only this as B does, in a scratch copy built as A, gives B's output";
}

/// Bisects lines by pinning them, with one compilation for each step.
class PinSearch {
 public:
  PinSearch(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
            Suspects& suspects)
      : experiments_(experiments), edited_sources_(edited_sources) {
    for (Suspect& suspect : suspects) {
      if (suspect.settled || suspect.is_ranked) {
        known_.insert(suspect.lines.begin(), suspect.lines.end());
      } else {
        open_.push_back(
            {&suspect, score_pinnable_lines(experiments, code, edited_sources, suspect)});
      }
    }
    is_alone_ = suspects.size() == 1 && !suspects.front().is_guessed;
  }

  /// Returns true if the pinned lines make A and B agree. If there are several suspects, their
  /// lines are tried together in A and B only with `checks_whole`.
  bool run(bool checks_whole) {
    if (open_.empty()) return false;
    const bool in_b = open_.front().suspect->cause.in_b;
    if (is_alone_ && complete_whole(in_b)) return true;
    for (const Open& open : open_) search_pair(open);
    if (!is_alone_) return checks_whole && complete_whole(in_b);
    return open_.front().suspect->lines.empty() && complete_whole(!in_b);
  }

 private:
  struct Open {
    Suspect* suspect;
    Scores scores;
  };

  /// Finds the suspect's lines in the two builds that differ in this suspect alone.
  void search_pair(const Open& open) {
    Suspect& suspect = *open.suspect;
    const auto lines =
        edited_sources_.lines_to_pin(suspect.loose(), suspect.strict(), best_first(open.scores));
    if (!lines) return;
    suspect.lines = *lines;
    suspect.cause.line_proof =
        suspect.cause.in_b
            ? "computing only this as A does, in a scratch copy of A with the flags, undoes them"
            : "computing only this as with the flags, in a scratch copy of A, does what they do";
  }

  /// Pins lines in A or B itself, and adds any that are needed beside those already found. Returns
  /// true if A and B then agree.
  bool complete_whole(bool in_b) {
    pin::Lines known = known_;
    Scores best;
    for (const Open& open : open_) {
      known.insert(open.suspect->lines.begin(), open.suspect->lines.end());
      for (const auto& [line, score] : open.scores) best[line] = std::max(best[line], score);
    }
    for (const pin::Line& line : known) best.erase(line);
    const auto more = edited_sources_.lines_to_pin(in_b ? experiments_.b() : experiments_.a(),
                                                   in_b ? experiments_.a() : experiments_.b(),
                                                   best_first(best), known);
    if (!more) return false;
    for (const pin::Line& line : *more) {
      const auto claim = [&](const Open& open) {
        return std::pair(open.scores.at(line), open.suspect->lines.empty());
      };
      std::max_element(open_.begin(), open_.end(), [&](auto& one, auto& other) {
        return claim(one) < claim(other);
      })->suspect->lines.insert(line);
    }
    for (const Open& open : open_) {
      if (open.suspect->lines.empty()) continue;
      open.suspect->cause.line_proof =
          is_alone_ ? proof_in(in_b)
                    : replace_all(proof_in(in_b), "this", "this and the other causes' lines");
    }
    return true;
  }

  ProgramExperiments& experiments_;
  EditedSources& edited_sources_;
  std::vector<Open> open_;
  pin::Lines known_;  ///< The lines of the suspects that are not in `open_`.
  bool is_alone_;
};

std::set<fs::path> paths_of(const ProgramExperiments& experiments, const Subset& sources) {
  std::set<fs::path> files;
  for (const std::size_t i : sources)
    files.insert(fs::canonical(experiments.program().sources[i].path()));
  return files;
}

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
bool search_by_runs(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                    Suspect& suspect, bool is_alone, PartialAnswer& proved) {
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

/// Removes every item whose key an earlier item has.
template <class Item, class Key>
void drop_repeats(std::vector<Item>& items, const Key& key_of) {
  std::set<decltype(key_of(items.front()))> seen;
  std::erase_if(items, [&](const Item& item) { return !seen.insert(key_of(item)).second; });
}

/// Adds the function and file of each confirmed line to the cause, and removes duplicates.
void complete_places(Cause& cause) {
  drop_repeats(cause.lines, [](const BlamedLine& one) { return std::pair(one.file, one.line); });
  std::set<std::string> functions;
  for (const BlamedFunction& function : cause.functions) functions.insert(function.name);
  for (const BlamedLine& line : cause.lines) {
    if (!line.confirmed) continue;
    cause.files.push_back(line.file);
    if (!line.function.empty() && functions.insert(line.function).second) {
      cause.functions.push_back({line.function, line.file});
    }
  }
  drop_repeats(cause.functions, [](auto& one) { return std::pair(one.file, one.name); });
  drop_repeats(cause.notes, [](const std::string& note) { return note; });
  drop_repeats(cause.files, [](const std::string& file) { return file; });
}

pin::Lines suspected_lines(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                           const std::set<fs::path>& files) {
  pin::Lines lines = code.lines_of(suspect.with);
  lines.merge(code.lines_of(suspect.without));
  // A header's line can be in any object.
  std::erase_if(lines, [&](const pin::Line& line) {
    return !files.empty() && program::language_of(line.file) && !files.contains(line.file);
  });
  const Scores scores = score_lines(experiments, code, suspect, lines, {suspect.cause.mechanism});
  pin::Lines best;
  for (const pin::Line& line : best_first(scores)) {
    const int least = best.empty() ? 1 : std::min(scores.at(*best.begin()), 6);
    if (scores.at(line) >= least && best.size() < most_suspected_lines) best.insert(line);
  }
  return best;
}

}  // namespace

bool confirm_lines(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                   Suspects& suspects, PartialAnswer& proved) {
  edited_sources.fortran().pin_comparisons(
      std::any_of(suspects.begin(), suspects.end(), [](auto& one) {
        return contains(one.candidates, "finite-math") ||
               contains(one.candidates, "excess-precision");
      }));
  bool restored = false;
  for (Suspect& suspect : suspects) {
    if (suspect.settled) continue;
    restored |=
        search_by_runs(experiments, code, edited_sources, suspect, suspects.size() == 1, proved);
    proved.announce_lines(suspect);
  }
  const auto is_open = [](const Suspect& one) { return !one.settled && !one.is_ranked; };
  if (std::none_of(suspects.begin(), suspects.end(), is_open) || edited_sources.lines().empty()) {
    return restored;
  }
  experiments.progress().begin_stage("pinning lines");
  restored = PinSearch(experiments, code, edited_sources, suspects)
                 .run(!code.is_large() && !suspects.front().is_guessed);
  for (Suspect& suspect : suspects) {
    if (!is_open(suspect)) continue;
    if (!restored && suspect.lines.empty())
      exchange_values(experiments, code, edited_sources, suspect);
    proved.announce_lines(suspect);
  }
  return restored;
}

void report_lines(ProgramExperiments& experiments, CodeView& code, Suspect& suspect) {
  const fs::path& folder = experiments.program().folder;
  const bool confirmed = !suspect.lines.empty();
  pin::Lines lines = suspect.lines;
  if (!confirmed) {
    suspect.cause.line_proof.clear();
    const Subset sources =
        sources_to_exchange(experiments, suspect.loose(), suspect.strict()).value_or(Subset());
    suspect.cause.files = shown_paths(experiments, sources);
    lines = suspected_lines(experiments, code, suspect, paths_of(experiments, sources));
  }
  std::set<std::pair<std::string, int>> ranked;
  for (const BlamedLine& line : suspect.cause.lines) ranked.emplace(line.file, line.line);
  for (const pin::Line& line : lines) {
    if (ranked.contains({shown_path(line.file, folder), line.line})) continue;
    suspect.cause.lines.push_back(blamed_line(line, confirmed, folder));
  }
  complete_places(suspect.cause);
  if (lines.empty()) return;
  Cause& cause = suspect.cause;
  pin::Lines listed = suspect.listed_under;
  listed.insert(lines.begin(), lines.end());
  cause.instructions = code.instruction_diff(experiments.a(), suspect.with, listed);
  for (const code::Instruction& one : code.side(suspect.with, listed).instructions) {
    cause.view = std::max(cause.view, one.view);
  }
  cause.instructions_isolated = !suspect.trigger.empty() && cause.instructions.changed();
  if (!cause.instructions_isolated) {
    cause.instructions = code.instruction_diff(experiments.a(), experiments.b(), listed);
  }
}

}  // namespace fpmatrix::explain
