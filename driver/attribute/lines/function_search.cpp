#include "driver/attribute/lines/function_search.hpp"

#include "driver/attribute/lines/line_scores.hpp"
#include "driver/attribute/lines/mixed_functions.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

constexpr int least_runs_for_pinned_lines = 24;
constexpr double rounds_for_pinned_lines = 1;
/// The limit on compilations for bisecting functions in which no line moves the output alone.
constexpr int most_compilations = 2;
constexpr int most_compilations_for_first_line = 12;

/// A bisection of one function's lines that pauses at each question. Many run side by side, so that
/// one compilation answers a question for each.
struct LineBisection {
  std::size_t function;
  std::vector<pin::Line> lines;
  std::map<Subset, bool> restores;
  std::optional<Subset> question;  ///< The lines to pin next, or nothing when done.
  Subset found;

  /// Replays the bisection with the answers so far, up to its next question.
  void advance() {
    question.reset();
    const auto result = minimal_subset(lines.size(), [&](const Subset& pins, const Subset*) {
      if (!question && !restores.contains(pins)) question = pins;
      return !question && restores.at(pins);
    });
    if (!question) found = result.value_or(Subset());
  }
};

class FunctionSearch {
 public:
  FunctionSearch(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                 const BuildPair& pair, Suspect& suspect, PartialAnswer& proved)
      : experiments_(experiments),
        code_(code),
        edited_sources_(edited_sources),
        pair_(pair),
        suspect_(suspect),
        proved_(proved),
        ranking_(experiments, suspect, proved),
        mixed_(experiments, code.source_lines(), pair),
        strict_(*experiments.changes(pair.strict)) {}

  bool find_functions() {
    const auto& functions = mixed_.functions();
    const Mixtures mixtures = mixed_.mixtures(mixed_.with_loose(), functions.size());
    const auto checks = experiments_.try_all(mixtures({{}, all_parts(functions.size())}));
    if (checks[0].changes != strict_ || checks[1].changes == strict_) return false;
    all_on_ = *checks[1].changes;
    const pin::Lines computing = code_.lines_of(pair_.strict);
    Candidates likely;
    Candidates others;
    for (const MixedFunctions::Function& function : functions) {
      const bool computes = std::any_of(function.lines.begin(), function.lines.end(),
                                        [&](auto& line) { return computing.contains(line); });
      (computes ? likely : others).push_back(function.candidate);
    }
    PartSearch search(experiments_, strict_, all_on_, mixtures);
    Subset found = ranking_.rank_functions(search, likely);
    append(likely, others);
    for (const std::size_t more : search.also_needed(parts_of(likely), found).value_or(Subset())) {
      ranking_.add_function(likely[more]);
      found.push_back(more);
    }
    for (const Candidate& function : select(likely, found))
      found_.push_back(function.parts.front());
    return !search.has_broken_mixtures() && !found_.empty();
  }

  void find_lines() {
    proved_.announce_functions(suspect_);
    scores_ = score_pinnable_lines(experiments_, code_, edited_sources_, suspect_);
    for (const std::size_t function : found_) {
      for (const pin::Line& line : mixed_.functions()[function].lines) {
        if (scores_.contains(line)) {
          switches_.try_emplace(line, mixed_.functions().size() + switches_.size());
        }
      }
    }
    if (switches_.empty()) return;
    suspect_.cause.line_proof =
        "each line moves the output when it alone has the flags, or must be pinned to undo them";
    rank_single_lines();
    bisect_other_functions();
  }

 private:
  /// Returns the lines of a function that can be pinned, the likeliest first.
  [[nodiscard]] std::vector<pin::Line> lines_in(std::size_t function) const {
    Scores own;
    for (const pin::Line& line : mixed_.functions()[function].lines) {
      if (switches_.contains(line)) own[line] = scores_.at(line);
    }
    return best_first(own);
  }

  Mixtures with_pins(const pin::Lines& lines, bool are_switched) {
    for (;;) {
      const Recipe variant = edited_sources_.pinned(
          pair_.loose, pair_.strict, lines, fmt::format("pinned-{}-{}", suspect_.id, pinnings_++),
          switches_, are_switched);
      try {
        return mixed_.mixtures(mixed_.with_variant(variant),
                               mixed_.functions().size() + switches_.size());
      } catch (const Error& error) {
        if (!edited_sources_.give_up_on(error.what())) throw;
      }
    }
  }

  /// Ranks the lines that move the output alone. One compilation pins every line of the functions,
  /// and gives each a switch that unpins it.
  void rank_single_lines() {
    experiments_.progress().begin_stage("giving each line a switch");
    pin::Lines all;
    for (const auto& [line, id] : switches_) all.insert(line);
    const Mixtures mixtures = with_pins(all, true);
    PartSearch search(experiments_, strict_, all_on_, mixtures);
    // Skip a function that moves the output with all its lines pinned: any line would be blamed.
    std::vector<Subset> groups;
    for (const std::size_t function : found_) groups.push_back({function});
    Subset usable = found_;
    if (search.changes(found_) != strict_) {
      for (const attribute::Mover& mover : search.movers(groups, false).found) {
        std::erase(usable, found_[mover.item]);
      }
    }
    const SearchLimit limit(experiments_, least_runs_for_pinned_lines, rounds_for_pinned_lines);
    const Candidates lines = lines_by_turns(usable);
    ranking_.rank_lines(search, lines, limit);
  }

  /// Returns each function's likeliest line, then each one's second likeliest, and so on.
  Candidates lines_by_turns(const Subset& functions) {
    std::vector<std::pair<std::size_t, Candidate>> turns;
    pin::Lines taken;
    for (const std::size_t function : functions) {
      std::size_t turn = 0;
      for (const pin::Line& line : lines_in(function)) {
        // What the line does alone counts only if the real builds differ on it too.
        if (!is_rewritten(line) || !taken.insert(line).second) continue;
        Candidate candidate{
            line, mixed_.functions()[function].candidate.function, {switches_.at(line)}};
        for (const std::size_t other : functions) {
          if (mixed_.functions()[other].lines.contains(line)) candidate.parts.push_back(other);
        }
        turns.emplace_back(turn++, candidate);
      }
    }
    std::stable_sort(turns.begin(), turns.end(),
                     [](auto& one, auto& other) { return one.first < other.first; });
    Candidates lines;
    for (const auto& [turn, candidate] : turns) lines.push_back(candidate);
    return lines;
  }

  bool is_rewritten(const pin::Line& line) {
    return std::any_of(
        suspect_.candidates.begin(), suspect_.candidates.end(), [&](auto& mechanism) {
          return evidence_in(code_, mechanism, pair_.loose, pair_.strict, {line}).has_value();
        });
  }

  /// Bisects the lines of the functions in which no single line was found. A vectorised sum, or a
  /// reciprocal that several lines share, appears only when the neighbouring lines are loose too.
  void bisect_other_functions() {
    std::vector<LineBisection> searches;
    for (const std::size_t function : found_) {
      const std::vector<pin::Line> lines = lines_in(function);
      const auto is_blamed = [&](const pin::Line& line) { return suspect_.lines.contains(line); };
      if (std::none_of(lines.begin(), lines.end(), is_blamed)) {
        searches.emplace_back(LineBisection{function, lines}).advance();
      }
    }
    experiments_.progress().begin_stage("pinning lines inside the functions");
    for (int round = 0;
         round < (suspect_.lines.empty() ? most_compilations_for_first_line : most_compilations);
         ++round) {
      if (!ask_each(searches)) break;
    }
  }

  /// Answers the next question of as many bisections as one compilation can. Returns false if no
  /// question is left.
  bool ask_each(std::vector<LineBisection>& searches) {
    std::vector<LineBisection*> asking;
    std::vector<Subset> trials;
    pin::Lines pins;
    pin::Lines in_use;
    for (LineBisection& search : searches) {
      // Functions that share an inlined line take turns.
      const auto is_in_use = [&](const pin::Line& line) { return in_use.contains(line); };
      if (!search.question) continue;
      const std::vector<pin::Line> wanted = select(search.lines, *search.question);
      const auto is_pinned = [&](const pin::Line& line) { return pins.contains(line); };
      if (std::any_of(wanted.begin(), wanted.end(), is_in_use) ||
          std::any_of(search.lines.begin(), search.lines.end(), is_pinned)) {
        continue;
      }
      in_use.insert(search.lines.begin(), search.lines.end());
      pins.insert(wanted.begin(), wanted.end());
      asking.push_back(&search);
      trials.push_back({search.function});
    }
    if (asking.empty()) return false;
    const std::vector<TrialResult> results = experiments_.try_all(with_pins(pins, false)(trials));
    for (std::size_t i = 0; i < asking.size(); ++i) {
      LineBisection& search = *asking[i];
      search.restores[*search.question] = results[i].changes == strict_;
      search.advance();
      const std::string& name = mixed_.functions()[search.function].candidate.function;
      for (const pin::Line& line : select(search.lines, search.found)) {
        ranking_.add_line({line, name}, search.found.size() == 1 ? effect_of(name) : std::nullopt);
      }
    }
    proved_.update_places(suspect_);
    return true;
  }

  [[nodiscard]] std::optional<double> effect_of(const std::string& function) const {
    for (const BlamedFunction& known : suspect_.cause.functions) {
      if (known.name == function) return known.effect;
    }
    return std::nullopt;
  }

  ProgramExperiments& experiments_;
  CodeView& code_;
  EditedSources& edited_sources_;
  const BuildPair& pair_;
  Suspect& suspect_;
  PartialAnswer& proved_;
  Ranking ranking_;
  MixedFunctions mixed_;
  Changes strict_;
  Changes all_on_;
  Subset found_;  ///< The functions that matter, the largest effect first.
  Scores scores_;
  pin::LineSwitches
      switches_;  ///< For those functions' lines. Their ids come after the functions'.
  int pinnings_ = 0;
};

}  // namespace

bool search_by_functions(ProgramExperiments& experiments, CodeView& code,
                         EditedSources& edited_sources, const BuildPair& pair, Suspect& suspect,
                         PartialAnswer& proved) {
  const bool can_mix = std::all_of(pair.sources.begin(), pair.sources.end(), [&](std::size_t i) {
    return takes_switches(experiments, pair.loose, i) &&
           takes_switches(experiments, pair.strict, i);
  });
  if (!can_mix) return false;
  experiments.progress().begin_stage("giving each function a switch");
  const Suspect before = suspect;
  std::string note = "the two builds' functions do not mix, so lines were sought by pinning";
  bool has_functions = false;
  try {
    FunctionSearch search(experiments, code, edited_sources, pair, suspect, proved);
    has_functions = search.find_functions();
    if (has_functions) search.find_lines();
    if (has_functions) return true;
  } catch (const Error& error) {
    if (has_functions) note = "the functions' lines could not be pinned";
    note += ": " + first_error(error.what());
  }
  if (!has_functions) suspect = before;
  suspect.cause.notes.push_back(note);
  proved.update_places(suspect);
  return has_functions;
}

}  // namespace fpmatrix::explain
