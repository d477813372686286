#include "driver/attribute/program/cause_search.hpp"

#include "driver/attribute/device/host_device.hpp"
#include "driver/attribute/fix/fix_search.hpp"
#include "driver/attribute/fix/whole_fix.hpp"
#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/attribute/flags/usual_causes.hpp"
#include "driver/attribute/flags/version_change.hpp"
#include "driver/attribute/lines/line_search.hpp"
#include "driver/attribute/lines/narrowing.hpp"
#include "driver/attribute/program/naming.hpp"
#include "driver/attribute/program/reductions.hpp"
#include "driver/attribute/program/splitting.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/reversals/reversals.hpp"
#include "driver/attribute/runs/parallel_causes.hpp"
#include "driver/attribute/undefined/undefined.hpp"
#include "driver/experiment/program/own_flags.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

class ExplainSearch {
 public:
  ExplainSearch(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                PartialAnswer& proved)
      : experiments_(experiments),
        code_(code),
        edited_sources_(edited_sources),
        proved_(proved),
        undefined_(experiments, code, edited_sources) {}

  Explanation run(const SearchOptions& options) {
    proved_.begin_search();
    of_b_ = program::places_of(*experiments_.changes(experiments_.b()));
    result_.verdict = "identical";
    result_.differences = experiments_.describe(experiments_.b(), of_b_);
    if (!of_b_.empty()) explain_differences(options);
    if (!experiments_.noise().results.empty()) weigh_unstable_results();
    if (experiments_.gpu() != 0 &&
        (options.host_against_device || result_.verdict == "nondeterministic"))
      add_causes_beyond_flags();
    append(result_.notes, undefined_.notes(result_.causes));
    return result_;
  }

  /// Returns whether a search among a few sources has to be repeated among all of them.
  [[nodiscard]] bool was_too_narrow() const {
    return too_narrow_ || result_.verdict == unexplained;
  }

 private:
  void explain_differences(const SearchOptions& options) {
    offers_quick_fix_ = options.finds_lines;
    find_causes();
    if (too_narrow_) return;
    options.before_lines();
    const bool pins_restore =
        !rounding_.empty() && options.finds_lines &&
        confirm_lines(experiments_, code_, edited_sources_, rounding_, proved_);
    experiments_.progress().begin_stage("naming the mechanisms");
    for (Suspect& suspect : rounding_) {
      if (suspect.settled) continue;
      if (usual_fix_ && suspect.lines.empty()) undefined_.try_defining(suspect);
      if (suspect.is_undefined()) continue;
      name_mechanism(experiments_, code_, suspect, true);
      if (!suspect.cause.confirmed && !suspect.trigger.empty() && suspect.lines.empty())
        try_evaluation_order(suspect);
      undefined_.try_sanitizers(suspect);
    }
    set_aside_what_no_flag_undoes();
    split_by_evidence(experiments_, code_, rounding_);
    merge_alike(rounding_);
    const bool flags_restore = !rounding_.empty() && restore_by_flags();
    if (too_narrow_) return;
    experiments_.progress().begin_stage("trying patches");
    find_patches(experiments_, code_, edited_sources_, rounding_);
    for (Suspect& suspect : rounding_) {
      suspect.cause.confirmed =
          attribute::status_of({.is_named = suspect.cause.mechanism != unexplained,
                                .has_evidence = suspect.cause.confirmed,
                                .is_reversed = flags_restore || !suspect.lines.empty()}) ==
          attribute::ProofStatus::confirmed;
      report_lines(experiments_, code_, suspect);
    }
    if (result_.fix && options.finds_lines) {
      experiments_.progress().begin_stage("narrowing and timing the fix");
      result_.fix->files = narrowest_scope(experiments_, *result_.fix);
      time_fix(experiments_, *result_.fix);
    }
    if (flags_restore && !pins_restore) note_outputs_without_cause();
    conclude(pins_restore || flags_restore);
  }

  void find_causes() {
    const bool builds_slowly = code_.is_large() || has_much_code(experiments_);
    if (builds_slowly && offers_quick_fix_) offer_quick_fix(experiments_, code_, proved_);
    experiments_.progress().begin_stage("finding the flags");
    Suspects remainders;
    const auto show = [&](Suspect& suspect) {
      // A suspect with a switch is named at once, so any other mechanism has to be ruled out first.
      if (suspect.has_switch()) try_reversals_on(suspect, remainders);
      proved_.add_cause(named_early(suspect));
      if (suspect.id != 1 || !offers_quick_fix_) return;
      offer_quick_fix(experiments_, code_, proved_);
      experiments_.progress().begin_stage("finding the flags");
    };
    if (auto usual = builds_slowly ? find_usual_causes(experiments_, code_, show) : std::nullopt) {
      // Confirmed lines rule out undefined behaviour, so it is sought only if there are none.
      rounding_ = usual->suspects;
      usual_fix_ = usual->fix;
      for (Suspect& suspect : rounding_) try_reversals_on(suspect, remainders);
      // The usual fix undoes the usual mechanisms.
      if (std::any_of(rounding_.begin(), rounding_.end(), std::mem_fn(&Suspect::is_named)))
        usual_fix_.reset();
    } else {
      remainders.clear();
      rounding_ = find_suspects(experiments_, code_, show);
      experiments_.progress().begin_stage("ruling out undefined behaviour");
      for (Suspect& suspect : rounding_) {
        undefined_.try_defining(suspect);
        try_serial_reductions(experiments_, code_, edited_sources_, suspect);
        try_reversals_on(suspect, remainders);
        if (suspect.settled || suspect.is_named || suspect.is_undefined())
          proved_.add_cause(suspect);
      }
      explain_outputs_left(remainders);
    }
    for (Suspect& rest : remainders) {
      rest.id = rounding_.size();
      rounding_.push_back(std::move(rest));
    }
    set_aside_what_no_flag_undoes();
    fix_before_lines();
  }

  [[nodiscard]] ReversalSearch reversal_search() const {
    return {experiments_, code_, edited_sources_};
  }

  /// One compiler's order changes with its optimisation only rarely, so that is tried last.
  void try_evaluation_order(Suspect& suspect) {
    Suspect attempt = suspect;
    if (!reverse_evaluation_order(reversal_search(), attempt)) suspect = attempt;
  }

  void try_reversals_on(Suspect& suspect, Suspects& remainders) {
    std::optional<Suspect> rest = try_reversals(reversal_search(), suspect);
    if (!rest) return;
    // Other outputs may have another such cause.
    if (std::none_of(rest->moved.begin(), rest->moved.end(),
                     [&](auto& at) { return suspect.moved.contains(at); })) {
      rest->is_reversal_tried = false;
      undefined_.try_defining(*rest);
      try_reversals_on(*rest, remainders);
    }
    remainders.push_back(*rest);
  }

  /// Looks for a cause of the outputs that no flag moves. Between two compilers, that may be one
  /// that no flag undoes.
  void explain_outputs_left(Suspects& more) {
    Suspects known = rounding_;
    append(known, more);
    Suspect rest{
        experiments_.a(), experiments_.b(), {}, outputs_without_cause(experiments_, known)};
    if (rest.moved.empty() || rounding_.front().trigger.empty() ||
        !experiments_.has_two_compilers())
      return;
    rest.id = rounding_.size() + more.size();
    undefined_.try_defining(rest);
    Suspects ignored;
    try_reversals_on(rest, ignored);
    if (rest.is_named || rest.is_undefined()) more.push_back(known.emplace_back(rest));
    const Places left = outputs_without_cause(experiments_, known);
    if (left.empty()) return;
    if (const auto in_b = suspect_within_b(experiments_, code_, left)) more.push_back(*in_b);
  }

  /// Returns the suspect with its mechanism named, if that needs no lines: a flag that permits the
  /// mechanism and evidence in the code are enough. But any flag can expose an uninitialised read,
  /// so the cause stays unconfirmed until a warning of one has been checked.
  Suspect named_early(Suspect suspect) {
    if (suspect.settled || suspect.is_named || !suspect.has_switch()) return suspect;
    // An umbrella flag permits many mechanisms, and only the lines can tell which one matters.
    if (key_of(suspect.trigger)->broad && suspect.candidates.size() > 1) return suspect;
    name_mechanism(experiments_, code_, suspect);
    suspect.cause.confirmed &= !undefined_.is_in_question(suspect);
    return suspect;
  }

  /// Finds the fix before the lines if the flags name the mechanisms, because the search for lines
  /// takes longest. The fix is sought again afterwards, mostly from cached builds.
  void fix_before_lines() {
    Suspects named;
    for (const Suspect& suspect : rounding_) named.push_back(named_early(suspect));
    const auto is_named = [](const Suspect& suspect) { return suspect.cause.confirmed; };
    const bool are_named = !named.empty() && std::all_of(named.begin(), named.end(), is_named);
    if (!without_flag_.empty() || !(are_named || usual_fix_)) return;
    const bool is_fixed = verified_fix(named).has_value();
    if (!too_narrow_) proved_.set_causes(named, is_fixed);
  }

  /// Finds the fix, and checks it on the whole program.
  std::optional<WholeFix> verified_fix(Suspects& suspects) {
    experiments_.progress().begin_stage("finding the fix");
    const bool is_known = usual_fix_ && without_flag_.empty();
    std::optional<WholeFix> fix = is_known ? usual_fix_ : find_fix(experiments_, code_, suspects);
    if (is_known) check_shares(experiments_, suspects, *fix);
    too_narrow_ = fix && experiments_.is_narrowed() &&
                  !experiments_.restores(with_fix(experiments_, experiments_.whole_b(), *fix));
    // Outputs moved by undefined behaviour are set aside, so the flags would not be a whole fix.
    if (fix && !too_narrow_ && without_flag_.empty()) proved_.set_fix(*fix);
    return fix;
  }

  /// Moves the suspects that no flag can undo to `without_flag_`: undefined behaviour, and what a
  /// patch alone mends. The rest of the search ignores their outputs.
  void set_aside_what_no_flag_undoes() {
    const auto has_no_flag = [](const Suspect& suspect) {
      const bool needs_level = std::any_of(suspect.trigger.begin(), suspect.trigger.end(),
                                           std::mem_fn(&Choice::is_level));
      return suspect.is_undefined() || suspect.cause.mechanism == "evaluation-order" ||
             (suspect.is_named && suspect.settled && (suspect.trigger.empty() || needs_level));
    };
    std::copy_if(rounding_.begin(), rounding_.end(), std::back_inserter(without_flag_),
                 has_no_flag);
    std::erase_if(rounding_, has_no_flag);
    if (without_flag_.empty()) return;
    Places aside;
    for (const Suspect& fault : without_flag_) aside.insert(fault.moved.begin(), fault.moved.end());
    experiments_.set_aside(aside);
    std::erase_if(rounding_, [&](const Suspect& suspect) {
      const bool is_hidden = experiments_.agree(experiments_.a(), experiments_.b(), &suspect.moved);
      has_hidden_cause_ |= is_hidden;
      return is_hidden;
    });
  }

  bool restore_by_flags() {
    const std::optional<WholeFix> fix = verified_fix(rounding_);
    if (!fix) {
      const auto& agreement = result_.agreement = find_agreement(experiments_, code_, rounding_);
      too_narrow_ = agreement && experiments_.is_narrowed() &&
                    !experiments_.agree(experiments_.whole_a().with(agreement->a),
                                        experiments_.whole_b().with(agreement->b));
      return agreement.has_value();
    }
    if (without_flag_.empty()) result_.fix = fix;
    note_fix_at_link();
    if (experiments_.has_two_compilers() && fix->only_appends())
      result_.agreement = Agreement{{}, fix->flags};
    return true;
  }

  void note_outputs_without_cause() {
    const Places left = outputs_without_cause(experiments_, rounding_);
    if (left.empty()) return;
    result_.notes.push_back(
        fmt::format("no cause alone moves {} of the outputs, such as {}", left.size(),
                    where(experiments_.describe(experiments_.b(), left).worst.at(0))));
  }

  /// Adds a note if the fix for flush-to-zero is needed only when linking. Its flags would also
  /// slow the code that they compile.
  void note_fix_at_link() {
    const Cause& cause = rounding_.front().cause;
    if (rounding_.size() > 1 || cause.mechanism != "flush-to-zero") return;
    if (experiments_.b().build.compiler.is_cuda() || cause.fix.flags.empty()) return;
    Recipe relinked = experiments_.b();
    relinked.link_flags = relinked.linking();
    append(*relinked.link_flags, cause.fix.flags);
    if (!experiments_.agree(relinked, experiments_.a())) return;
    result_.notes.push_back(fmt::format(
        "{} is needed only when linking, which leaves B's compiled code as it is (verified)",
        shell_join(cause.fix.flags)));
  }

  void conclude(bool restored) {
    const bool is_all_aside =
        rounding_.empty() && experiments_.changes(experiments_.b())->empty() && !has_hidden_cause_;
    restored |= is_all_aside;
    // Flags were verified without the outputs that are set aside.
    if (!without_flag_.empty()) result_.agreement.reset();
    experiments_.set_aside({});
    merge_alike(without_flag_);
    for (Suspect& suspect : without_flag_) {
      if (!suspect.is_undefined()) report_lines(experiments_, code_, suspect);
    }
    Suspects all = without_flag_;
    append(all, rounding_);
    for (Suspect& suspect : all) {
      Places moved = of_b_;
      if (all.size() > 1)
        std::erase_if(moved, [&](auto& at) { return !suspect.moved.contains(at); });
      suspect.cause.outputs = experiments_.describe(experiments_.b(), moved);
      suspect.cause.version_change = version_change(experiments_, code_, suspect);
      result_.causes.push_back(suspect.cause);
    }
    const auto any = [&](const auto& test) { return std::any_of(all.begin(), all.end(), test); };
    const bool named = !any([](auto& suspect) { return suspect.cause.mechanism == unexplained; });
    const bool proved = any([](auto& suspect) { return suspect.cause.confirmed; });
    result_.verdict = any(std::mem_fn(&Suspect::is_undefined)) ? undefined_behaviour
                      : attribute::status_of({named, proved, restored && !has_hidden_cause_}) ==
                              attribute::ProofStatus::confirmed
                          ? "explained"
                          : unexplained;
    if ((!rounding_.empty() && !restored) ||
        (result_.verdict == unexplained && has_hidden_cause_)) {
      result_.notes.emplace_back(
          "no flags and no lines were found that make A and B agree in full");
    }
    if (any([](auto& suspect) { return suspect.lines.empty() && !suspect.is_undefined(); })) {
      append(result_.notes, edited_sources_.notes());
    }
  }

  void add_causes_beyond_flags() {
    const std::vector<Cause> causes =
        causes_beyond_flags(experiments_, code_, edited_sources_, result_.notes);
    append(result_.causes, causes);
    if (causes.empty()) return;
    const auto is_fault = [](const Cause& one) {
      return one.confirmed && one.mechanism == undefined_behaviour;
    };
    if (std::any_of(causes.begin(), causes.end(), is_fault)) result_.verdict = undefined_behaviour;
    if (result_.verdict == "identical")
      result_.verdict = causes.back().confirmed ? "explained" : unexplained;
  }

  void weigh_unstable_results() {
    result_.unstable = experiments_.describe_noise(experiments_.noise().results);
    if (const auto cause = undefined_.behind_noise()) {
      result_.causes.insert(result_.causes.begin(), *cause);
      result_.verdict = undefined_behaviour;
    } else if (result_.verdict == "identical" || result_.verdict == unexplained) {
      result_.causes.clear();
      result_.agreement.reset();
      result_.fix.reset();
      result_.notes.clear();
      result_.verdict = "nondeterministic";
      explain_unstable_results();
    }
  }

  void explain_unstable_results() {
    if (experiments_.gpu() != 0 || !experiments_.uses_threads()) return;
    // The sums may be in any source.
    if (experiments_.is_narrowed()) too_narrow_ = true;
    if (too_narrow_) return;
    const Places& unstable = experiments_.noise().results;
    // Where the builds differ as well, each is held only to itself.
    for (const Recipe* side : {&experiments_.b(), &experiments_.a()}) {
      if (experiments_.moving_outputs(*side).empty()) continue;
      auto cause = find_order_or_race(
          {experiments_, code_, edited_sources_, {*side}, unstable, true}, result_.notes);
      if (cause) add_cause_of_unstable_results(*cause);
      if (cause && cause->confirmed) return;
      break;
    }
    append(result_.notes, notes_on_reductions(experiments_, code_));
  }

  void add_cause_of_unstable_results(Cause cause) {
    cause.outputs = result_.unstable;
    if (cause.confirmed && cause.mechanism == undefined_behaviour)
      result_.verdict = undefined_behaviour;
    result_.causes.push_back(cause);
  }

  ProgramExperiments& experiments_;
  CodeView& code_;
  EditedSources& edited_sources_;
  PartialAnswer& proved_;
  UndefinedCheck undefined_;
  Places of_b_;
  Suspects rounding_;
  Suspects without_flag_;
  /// True if a suspect was dropped because all its outputs were set aside for another.
  bool has_hidden_cause_ = false;
  std::optional<WholeFix> usual_fix_;  ///< Set if the usual causes account for everything.
  Explanation result_;
  bool too_narrow_ = false;
  bool offers_quick_fix_ = true;
};

}  // namespace

void offer_quick_fix(ProgramExperiments& experiments, CodeView& code, PartialAnswer& proved) {
  if (proved.has_fix() || experiments.changes(experiments.b())->empty()) return;
  experiments.progress().begin_stage("trying a first fix");
  if (const auto fix = quick_fix(experiments, code)) proved.set_fix(*fix);
}

std::optional<Explanation> search_for_causes(ProgramExperiments& experiments, CodeView& code,
                                             EditedSources& edited_sources, PartialAnswer& proved,
                                             const SearchOptions& options) {
  ExplainSearch stages(experiments, code, edited_sources, proved);
  Explanation result = stages.run(options);
  if (experiments.is_narrowed() && stages.was_too_narrow()) return std::nullopt;
  return result;
}

}  // namespace fpmatrix::explain
