#include "driver/attribute/flags/trigger_search.hpp"

#include "support/minimise.hpp"

namespace fpmatrix::explain {
namespace {

using program::Change;
using program::Changes;

constexpr std::size_t most_triggers = 8;

class TriggerSearch {
 public:
  TriggerSearch(Choices candidates, std::vector<Choices> guesses, const Changes& of_b,
                const FlagExperiment& experiment)
      : candidates_(std::move(candidates)),
        guesses_(std::move(guesses)),
        of_b_(of_b),
        wanted_(program::places_of(of_b)),
        experiment_(experiment) {}

  std::vector<Trigger> run(const std::function<void(const Trigger&)>& on_found,
                           const std::function<bool()>& is_enough) {
    std::vector<Trigger> triggers;
    while (triggers.size() < most_triggers && !candidates_.empty()) {
      if (accounts_for_b()) {
        if (!is_enough || is_enough()) break;
        const Changes kept_on = experiment_(prerequisites_, nullptr).value_or(of_b_);
        seen_ = {kept_on.begin(), kept_on.end()};
        if (accounts_for_b()) break;
      }
      if (!triggers.empty() && !moves(candidates_, nullptr)) break;
      std::optional<Choices> found = from_guesses();
      if (!found) found = smallest({}, candidates_);
      if (!found) break;
      const Choices choices = with_levels_opened(replace_by_implied(*found));
      triggers.push_back(make_trigger(choices));
      if (on_found) on_found(triggers.back());
      retire(choices);
    }
    return triggers;
  }

 private:
  /// Returns the holds that these choices need. Only a broad choice can turn an earlier trigger
  /// back on.
  [[nodiscard]] Choices holds_for(const Choices& choices) const {
    const bool broad = std::any_of(choices.begin(), choices.end(), [](auto& c) { return c.broad; });
    return broad ? holds_ : Choices();
  }

  [[nodiscard]] Choices trial(const Choices& choices) const {
    return prerequisites_ + choices + holds_for(prerequisites_ + choices);
  }

  [[nodiscard]] bool accounts_for_b() const {
    return std::includes(seen_.begin(), seen_.end(), of_b_.begin(), of_b_.end());
  }

  /// Returns the changes that no earlier trigger makes, in outputs that B changes too.
  [[nodiscard]] Changes new_changes(Changes changes) const {
    // A crash or a hang hides what else B would have changed.
    const bool hidden = wanted_.contains({});
    std::erase_if(changes, [&](const Change& change) {
      return seen_.contains(change) || (!hidden && !wanted_.contains(change.place));
    });
    return changes;
  }

  bool moves(const Choices& choices, const Choices* next) const {
    const Choices later = next != nullptr ? trial(*next) : Choices();
    const auto changes = experiment_(trial(choices), next != nullptr ? &later : nullptr);
    return changes && !new_changes(*changes).empty();
  }

  [[nodiscard]] std::optional<Choices> smallest(const Choices& fixed, const Choices& among) const {
    return minimal_items(among, [&](const Choices& now, const Choices* next) {
      const Choices later = next != nullptr ? fixed + *next : Choices();
      return moves(fixed + now, next != nullptr ? &later : nullptr);
    });
  }

  std::optional<Choices> from_guesses() {
    while (!guesses_.empty()) {
      const Choices guess = guesses_.front();
      guesses_.erase(guesses_.begin());
      if (moves(guess, guesses_.empty() ? nullptr : &guesses_.front())) return smallest({}, guess);
    }
    return std::nullopt;
  }

  /// Replaces choices by the flags that they imply, if those move the output too. For example,
  /// -mfma also turns AVX on, and wider vectors alone can move a result.
  [[nodiscard]] Choices replace_by_implied(const Choices& choices) const {
    Choices lesser = choices;
    for (Choice& choice : lesser) {
      const auto brought =
          std::find_if(candidates_.begin(), candidates_.end(),
                       [&](const Choice& other) { return other.flag == choice.brings; });
      if (brought != candidates_.end()) choice = *brought;
    }
    return lesser != choices && moves(lesser, nullptr) ? lesser : choices;
  }

  /// Replaces an -O level by the fewest of its passes and lower levels that move the output.
  [[nodiscard]] Choices with_levels_opened(Choices choices) const {
    const auto level = std::find_if(choices.begin(), choices.end(),
                                    [](const Choice& choice) { return !choice.parts.empty(); });
    if (level == choices.end()) return choices;
    const Choice whole = *level;
    choices.erase(level);
    return choices + smallest(choices, whole.parts).value_or(Choices{whole});
  }

  /// Makes a trigger of the choices. It keeps only those of the earlier triggers' choices and holds
  /// that its effect needs.
  Trigger make_trigger(const Choices& choices) {
    const Changes changes = *experiment_(trial(choices), nullptr);
    const Changes effect = new_changes(changes);
    Trigger trigger{.choices = choices, .moved = program::places_of(effect)};
    const auto same_effect = [&](const Choices& context, const Choices*) {
      Choices prerequisites;
      Choices holds;
      for (const Choice& choice : context) {
        (contains(prerequisites_, choice) ? prerequisites : holds).push_back(choice);
      }
      const auto result = experiment_(prerequisites + choices + holds, nullptr);
      return result && program::only_at(*result, trigger.moved) == effect;
    };
    const Choices context = prerequisites_ + holds_for(prerequisites_ + choices);
    if (!same_effect({}, nullptr)) {
      for (const Choice& choice : minimal_items(context, same_effect).value_or(context)) {
        (contains(prerequisites_, choice) ? trigger.prerequisites : trigger.holds)
            .push_back(choice);
      }
    }
    seen_.insert(changes.begin(), changes.end());
    return trigger;
  }

  /// Takes a trigger's choices out of the search. A switch that loosens is kept off from here on.
  /// Any other choice stays on, because later triggers may need it or be hidden without it.
  void retire(const Choices& choices) {
    const Choice* key = key_of(choices);
    const bool held = key != nullptr && key->loosens && !key->enables;
    if (held) {
      for (const std::string& flag : key->hold)
        holds_.push_back({.flag = flag, .phase = key->phase});
    } else {
      append(prerequisites_, choices);
    }
    const Choices retired = held ? Choices{*key} : choices;
    const auto is_retired = [&](const Choice& choice) { return contains(retired, choice); };
    std::erase_if(candidates_, is_retired);
    for (Choice& choice : candidates_) std::erase_if(choice.parts, is_retired);
    std::erase_if(guesses_, [&](const Choices& guess) { return is_retired(guess.front()); });
    for (Choices& guess : guesses_) std::erase_if(guess, is_retired);
  }

  Choices candidates_;
  std::vector<Choices> guesses_;
  const Changes& of_b_;
  program::Places wanted_;
  const FlagExperiment& experiment_;
  Choices prerequisites_;
  Choices holds_;
  std::set<Change> seen_;
};

}  // namespace

std::vector<Trigger> find_triggers(Choices candidates, std::vector<Choices> guesses,
                                   const Changes& of_b, const FlagExperiment& experiment,
                                   const std::function<void(const Trigger&)>& on_found,
                                   const std::function<bool()>& is_enough) {
  return TriggerSearch(std::move(candidates), std::move(guesses), of_b, experiment)
      .run(on_found, is_enough);
}

Choices fewest_flags(const Choices& choices, const FlagExperiment& experiment) {
  Choices flags = in_both_phases(choices);
  const auto result = experiment(flags, nullptr);
  for (std::size_t i = 0; flags.size() > 1 && i < flags.size();) {
    Choices fewer = flags;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i++));
    if (experiment(fewer, nullptr) == result) {
      flags = fewer;
      i = 0;
    }
  }
  return flags;
}

}  // namespace fpmatrix::explain
