#include "driver/attribute/flags/usual_causes.hpp"

#include <fmt/format.h>
#include "driver/attribute/fix/whole_fix.hpp"
#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/attribute/program/naming.hpp"

namespace fpmatrix::explain {
namespace {

class UsualSearch {
 public:
  UsualSearch(ProgramExperiments& experiments, CodeView& code)
      : experiments_(experiments),
        code_(code),
        rules_(experiments.rules(experiments.a())),
        edits_(choices_towards(experiments, code, experiments.a(), experiments.b())) {}

  /// Tries the flags that usually start a mechanism. Returns true if they give a new suspect, which
  /// last() then returns.
  bool try_start(const Start& start, bool is_broad) {
    Choices guess = choices_named(start, edits_, rules_);
    const Choice* key = key_of(guess);
    const bool is_known = !is_broad && contains(mechanisms_, start.mechanism);
    if (guess.empty() || is_known || (key != nullptr && !key->loosens)) return false;
    const Choices holds = is_broad ? holds_within(guess) : Choices();
    const Choices prerequisites = prerequisites_of(guess);
    const auto changes = changes_with(guess + holds);
    if (!changes || changes == changes_with(prerequisites)) return false;
    guess = pruned(guess, holds);
    Suspect suspect = suspect_of(guess, holds);
    if (!suspect.has_switch()) suspect.candidates = {start.mechanism};
    if (suspect.moved.empty() || !suspect.cause.in_b) return false;
    Suspect named = suspect;
    if (suspect.has_switch()) name_mechanism(experiments_, code_, named);
    const std::string mechanism = suspect.has_switch() ? named.cause.mechanism : start.mechanism;
    const Choices undoing = is_broad ? Choices{choice_of(*opposite_of(key_of(guess)->flag), rules_)}
                                     : undo_choices(experiments_, experiments_.b(), mechanism, {});
    if (undoing.empty()) return false;
    const auto alike = std::find(mechanisms_.begin(), mechanisms_.end(), mechanism);
    if (alike != mechanisms_.end()) {
      undoings_[alike - mechanisms_.begin()] = undoing.front();
      suspects_[alike - mechanisms_.begin()].cause.notes.push_back(fmt::format(
          "{} moves the output further; those lines were not sought", key_of(guess)->flag));
      return false;
    }
    suspects_.push_back(std::move(suspect));
    mechanisms_.push_back(mechanism);
    undoings_.push_back(undoing.front());
    return true;
  }

  Suspect& last() { return suspects_.back(); }

  std::optional<UsualCauses> with_fix_verified() {
    if (suspects_.empty() || leaves_another_cause()) return std::nullopt;
    Choices fix;
    for (std::size_t i = 0; i < suspects_.size(); ++i) {
      const Choice& undoing = broadest(undoings_[i]);
      suspects_[i].cause.fix.flags = appended_flags({undoing});
      fix.push_back(undoing);
    }
    // In clang, a flag that cancels a part of fast-math also resets an earlier -ffp-contract.
    std::stable_sort(fix.begin(), fix.end(),
                     [](const Choice& one, const Choice& other) { return one.rank < other.rank; });
    const WholeFix whole{{appended_flags(fix)}};
    if (!experiments_.restores(with_fix(experiments_, experiments_.b(), whole)))
      return std::nullopt;
    return UsualCauses{suspects_, whole};
  }

 private:
  std::optional<Changes> changes_with(const Choices& choices) {
    return experiments_.changes(experiments_.edit(experiments_.a(), choices));
  }

  /// Returns whether B moves outputs that no suspect moves: over a third of its changes, or one by
  /// far more than the suspects move any. That needs another cause, and is no accident of rounding.
  bool leaves_another_cause() {
    constexpr double factor = 100;
    Changes left = *experiments_.changes(experiments_.b());
    const std::size_t all = left.size();
    double largest = 0;
    for (const Suspect& suspect : suspects_) {
      left = program::except_at(left, suspect.moved);
      for (const program::Change& change :
           program::only_at(*experiments_.changes(suspect.with), suspect.moved)) {
        largest = std::max(largest, std::fabs(change.relative));
      }
    }
    if (left.size() > 1 && 3 * left.size() > all) return true;
    return std::any_of(left.begin(), left.end(), [&](const program::Change& change) {
      return std::fabs(change.relative) > std::min(factor * largest, 2.0) &&
             largest != program::Change::not_comparable;
    });
  }

  /// Returns the flag of the fix that implies this one, or else the flag itself.
  [[nodiscard]] const Choice& broadest(const Choice& undoing) const {
    for (const Choice& other : undoings_) {
      if (contains(rewritten(rules_.expansions, other.flag), undoing.flag)) return other;
    }
    return undoing;
  }

  /// Returns the flags that stop an umbrella flag from turning the known causes on.
  [[nodiscard]] Choices holds_within(const Choices& guess) const {
    const Strings parts = rewritten(rules_.expansions, guess.front().flag);
    Choices holds;
    for (const Choice& undoing : undoings_) {
      const auto undone = opposite_of(undoing.flag);
      if (undone && !undoing.broad && contains(parts, *undone)) holds.push_back(undoing);
    }
    return holds;
  }

  /// Returns the flags of those earlier suspects that the guess includes.
  [[nodiscard]] Choices prerequisites_of(const Choices& guess) const {
    Choices prerequisites;
    for (const Suspect& earlier : suspects_) {
      const auto is_guessed = [&](const Choice& choice) { return contains(guess, choice); };
      if (std::all_of(earlier.trigger.begin(), earlier.trigger.end(), is_guessed)) {
        append(prerequisites, earlier.trigger);
      }
    }
    return prerequisites;
  }

  /// Returns the guess without the flags that make no difference. Flags that enable the main flag
  /// are kept without an experiment, because the compiler ignores it without them.
  Choices pruned(Choices guess, const Choices& holds) {
    const auto wanted = changes_with(guess + holds);
    for (std::size_t i = guess.size(); i-- > 0 && guess.size() > 1;) {
      const bool enables_main = guess[i].enables && guess[i].rank < guess.front().rank;
      if (i > 0 && guess[i].rank >= 0 && (enables_main || guess[i].mechanisms.empty())) continue;
      Choices fewer = guess;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      if (key_of(fewer) != nullptr || key_of(guess) == nullptr) {
        if (changes_with(fewer + holds) == wanted) guess = fewer;
      }
    }
    return guess;
  }

  Suspect suspect_of(const Choices& guess, const Choices& holds) {
    const Choices prerequisites = prerequisites_of(guess);
    const Choices typed = in_both_phases(guess + holds);
    Suspect suspect{
        .without = experiments_.edit(experiments_.a(), prerequisites),
        .with = experiments_.edit(experiments_.a(), guess + holds),
        .trigger = guess,
        .moved = program::disagreements(*changes_with(prerequisites), *changes_with(guess + holds)),
        .cause = {.flags = appended_flags(typed), .drop = dropped_flags(typed)},
        .is_guessed = true,
        .id = suspects_.size()};
    weigh_candidates(experiments_, code_, suspect);
    return suspect;
  }

  ProgramExperiments& experiments_;
  CodeView& code_;
  const FlagRules& rules_;
  Choices edits_;
  Suspects suspects_;
  Strings mechanisms_;  ///< The likeliest mechanism of each suspect.
  Choices undoings_;    ///< For each suspect, the flag that undoes it in B.
};

}  // namespace

std::optional<UsualCauses> find_usual_causes(ProgramExperiments& experiments, CodeView& code,
                                             const std::function<void(Suspect&)>& on_found) {
  if (experiments.has_two_compilers()) return std::nullopt;
  const FlagRules& rules = experiments.rules(experiments.a());
  UsualSearch search(experiments, code);
  std::vector<Start> starts = likely_starts(experiments, code, rules.starts);
  // Mechanisms with instructions of their own go first, as their flags can be part of the others'.
  std::stable_sort(starts.begin(), starts.end(), [](const Start& one, const Start& other) {
    return !attribute::is_circumstantial(one.mechanism) &&
           attribute::is_circumstantial(other.mechanism);
  });
  for (const Start& start : starts) {
    if (search.try_start(start, false)) on_found(search.last());
  }
  // Circumstantial mechanisms go last here too. The fix for one can also undo a mechanism that has
  // instructions of its own, and so hide it.
  const std::vector<Start> broad = likely_starts(experiments, code, rules.broad_starts);
  for (const bool is_circumstantial : {false, true}) {
    for (const Start& start : broad) {
      if (attribute::is_circumstantial(start.mechanism) != is_circumstantial) continue;
      if (search.try_start(start, true)) on_found(search.last());
    }
    if (auto found = search.with_fix_verified()) return found;
  }
  return std::nullopt;
}

}  // namespace fpmatrix::explain
