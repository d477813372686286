#include "driver/attribute/lines/interventions.hpp"
#include "driver/attribute/lines/line_scores.hpp"

namespace fpmatrix::explain {
namespace {

std::string proof_in(bool in_b) {
  return in_b ? "computing only this as A does, in a scratch copy built as B, gives A's output"
              : "computing only this as B does, in a scratch copy built as A, gives B's output";
}

/// With NaN and signed zeros both ignored, a minimum or maximum takes its operands in either order.
/// A pin on any nearby line can swap them, so it proves nothing about that line.
bool is_minimum_or_maximum(const Suspect& suspect) {
  return suspect.has_switch() && suspect.candidates.front() == "finite-math" &&
         contains(suspect.candidates, "signed-zero");
}

/// Bisects lines by pinning them, with one compilation for each step.
class PinSearch {
 public:
  PinSearch(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
            Suspects& suspects)
      : experiments_(experiments), edited_sources_(edited_sources) {
    for (Suspect& suspect : suspects) {
      if (!suspect.is_open()) {
        known_.insert(suspect.lines.begin(), suspect.lines.end());
        has_unpinned_cause_ |= suspect.is_named;
      } else if (is_minimum_or_maximum(suspect)) {
        has_unpinned_cause_ = true;
      } else {
        open_.push_back(
            {&suspect, score_pinnable_lines(experiments, code, edited_sources, suspect)});
      }
    }
    // What no flag moves between two compilers has a cause of its own.
    has_unpinned_cause_ |=
        experiments.has_two_compilers() && !outputs_without_cause(experiments, suspects).empty();
    is_alone_ = suspects.size() == 1 && !suspects.front().is_guessed && !has_unpinned_cause_;
  }

  /// Returns true if the pinned lines make A and B agree. If there are several suspects, their
  /// lines are tried together in A and B only with `checks_whole`.
  bool run(bool checks_whole) {
    if (open_.empty()) return false;
    const bool in_b = open_.front().suspect->cause.in_b;
    if (is_alone_ && complete_whole(in_b)) return true;
    for (const Open& open : open_) search_pair(open);
    // The lines of an unpinned cause would be needed too, and be blamed on another mechanism.
    if (!is_alone_) return checks_whole && !has_unpinned_cause_ && complete_whole(in_b);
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
    // A pin may disturb the outputs of another cause, so with several only its own are compared.
    const auto pin_in = [&](const Recipe& side, const Recipe& model) {
      return edited_sources_.lines_to_pin(side, model, best_first(open.scores), {},
                                          is_alone_ ? nullptr : &suspect.moved);
    };
    auto lines = pin_in(suspect.loose(), suspect.strict());
    // Without a flag that permits the mechanism, the side in which it acts is only a guess.
    if (!lines && !is_alone_ && !suspect.has_switch() && !suspect.is_named) {
      lines = pin_in(suspect.strict(), suspect.loose());
      suspect.cause.in_b ^= lines.has_value();
    }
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
        return std::pair(open.scores.contains(line) ? open.scores.at(line) : -1,
                         open.suspect->lines.empty());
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
  bool has_unpinned_cause_ = false;
};

}  // namespace

bool find_lines_by_pins(const LineSearch& search, Suspects& suspects, bool restored) {
  if (std::none_of(suspects.begin(), suspects.end(), std::mem_fn(&Suspect::is_open)) ||
      search.edited_sources.lines().empty()) {
    return restored;
  }
  search.experiments.progress().begin_stage("pinning lines");
  return PinSearch(search.experiments, search.code, search.edited_sources, suspects)
      .run(!search.code.is_large() && !suspects.front().is_guessed);
}

}  // namespace fpmatrix::explain
