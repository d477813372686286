#include "driver/attribute/fix/fix_search.hpp"

#include "driver/attribute/fix/whole_fix.hpp"
#include "driver/attribute/flags/flag_choices.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {
namespace {

constexpr std::size_t most_patches_tried = 4;

/// Returns the flags that can undo the suspect's mechanism in `side`, the narrowest first.
Choices undo_list_for(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                      const Recipe& side) {
  std::set<std::string> calls = code.calls(suspect.strict(), suspect.lines);
  // If no lines are known, consider only the calls that the loose build no longer makes.
  if (suspect.lines.empty()) {
    for (const std::string& kept : code.calls(suspect.loose(), {})) calls.erase(kept);
  }
  return undo_choices(experiments, side, suspect.cause.mechanism, calls);
}

void add_new(Choices& choices, const Choices& more) {
  for (const Choice& choice : more) {
    if (!contains(choices, choice)) choices.push_back(choice);
  }
}

/// Returns the first choice of every list, then the second of every list, and so on, without
/// repeats.
Choices interleaved(const std::vector<Choices>& undo_lists) {
  Choices undo_edits;
  for (std::size_t position = 0, added = 1; std::exchange(added, 0) > 0; ++position) {
    for (const Choices& undo_list : undo_lists) {
      if (position < undo_list.size()) add_new(undo_edits, {undo_list[position]}), ++added;
    }
  }
  return undo_edits;
}

bool shares_a_setting(const Choice& choice, const Suspect& suspect) {
  return std::any_of(suspect.trigger.begin(), suspect.trigger.end(),
                     [&](const Choice& other) { return other.setting == choice.setting; });
}

/// Returns the edits that turn B into A, with an -O level replaced by its passes. Those that share
/// a setting with a suspect come first.
Choices edits_from_b_to_a(ProgramExperiments& experiments, CodeView& code,
                          const Suspects& suspects) {
  Choices back;
  for (const Choice& choice :
       choices_towards(experiments, code, experiments.b(), experiments.a())) {
    if (!choice.is_level()) back.push_back(choice);
    for (const Choice& part : choice.parts) {
      if (!part.is_level()) back.push_back(part);
    }
  }
  const auto others = std::stable_partition(back.begin(), back.end(), [&](const Choice& choice) {
    return std::any_of(suspects.begin(), suspects.end(),
                       [&](const Suspect& suspect) { return shares_a_setting(choice, suspect); });
  });
  // A newer version vectorises loops that an older one left alone, with no change of any default.
  if (experiments.has_two_compilers() &&
      experiments.a().build.compiler.family == experiments.b().build.compiler.family) {
    const FlagRules& rules = experiments.rules(experiments.b());
    Choices scalar;
    for (const std::string& flag : rules.scalar) scalar.push_back(choice_of(flag, rules));
    back.insert(others, scalar.begin(), scalar.end());
  }
  return back;
}

std::size_t negative_nans(const program::Run& run) {
  std::size_t count = 0;
  for (const std::string& stream : run.streams) {
    for (std::size_t at = 0; (at = stream.find("-nan", at)) != std::string::npos; ++at) ++count;
  }
  return count;
}

/// Bisects for the fewest choices that make B print what A prints. The comparison treats all NaNs
/// as equal but diff does not, so a fix that keeps their signs is preferred.
std::optional<Choices> fewest_that_restore(ProgramExperiments& experiments, const Choices& among) {
  const auto same_signs = [&](const Choices& fix) {
    return negative_nans(experiments.run_of(experiments.edit(experiments.b(), fix))) ==
           negative_nans(experiments.run_of(experiments.a()));
  };
  const auto restores = [&](const Choices& now, const Choices* next) {
    const Recipe later = next != nullptr ? experiments.edit(experiments.b(), *next) : Recipe();
    return experiments.restores(experiments.edit(experiments.b(), now),
                                next != nullptr ? &later : nullptr);
  };
  auto fix = minimal_items(among, restores);
  if (!fix || same_signs(*fix)) return fix;
  return minimal_items(among,
                       [&](const Choices& now, const Choices* next) {
                         return restores(now, next) && same_signs(now);
                       })
      .value_or(*fix);
}

std::optional<Choices> search_fix(ProgramExperiments& experiments, CodeView& code,
                                  const Suspects& suspects, const Choices& undo_edits) {
  if (auto fix = fewest_that_restore(experiments, undo_edits)) return fix;
  Choices back = edits_from_b_to_a(experiments, code, suspects);
  Choices at_link;
  std::copy_if(back.begin(), back.end(), std::back_inserter(at_link),
               [](const Choice& choice) { return choice.phase == Phase::link; });
  std::erase_if(back, [](const Choice& choice) { return choice.flag.starts_with("-O"); });
  back = in_both_phases(back);
  if (auto fix = fewest_that_restore(experiments, back)) return fix;
  Choices all = at_link;
  add_new(all, undo_edits);
  add_new(all, back);
  auto fix = all == back ? std::nullopt : fewest_that_restore(experiments, all);
  // Prefer flags that suit a single compile-and-link command, though they change the compiled code
  // too.
  if (fix && experiments.restores(experiments.edit(experiments.b(), in_both_phases(*fix)))) {
    return in_both_phases(*fix);
  }
  return fix;
}

void set_fix_flags(Fix& fix, Choices choices) {
  const auto at_link = std::stable_partition(
      choices.begin(), choices.end(), [](auto& choice) { return choice.phase != Phase::link; });
  fix.flags = appended_flags({choices.begin(), at_link});
  fix.link_flags = appended_flags({at_link, choices.end()});
  fix.drop = dropped_flags(choices);
}

/// Returns B with every suspect's fix except that of `but`, appended in order as a user would.
Recipe with_fixes(const ProgramExperiments& experiments, const Suspects& suspects,
                  const Suspect* but = nullptr) {
  Fix all;
  for (const Suspect& suspect : suspects) {
    if (&suspect == but) continue;
    append(all.flags, suspect.cause.fix.flags);
    append(all.drop, suspect.cause.fix.drop);
    append(all.link_flags, suspect.cause.fix.link_flags);
  }
  return with_fix(experiments, experiments.b(), all);
}

bool moves_something_alone(const Suspect& suspect, const Suspects& suspects, const Places& of_b) {
  return std::any_of(
      suspect.moved.begin(), suspect.moved.end(), [&](const program::OutputPlace& place) {
        return of_b.contains(place) &&
               std::none_of(suspects.begin(), suspects.end(), [&](const Suspect& other) {
                 return &other != &suspect && other.cause.fix.has_flags() &&
                        other.moved.contains(place);
               });
      });
}

/// Gives each suspect its part of the fix, and drops the suspects that play no part in B.
void assign_fix_parts(ProgramExperiments& experiments, Suspects& suspects,
                      const std::vector<Choices>& undo_lists, const Choices& fix) {
  std::vector<Choices> shares(suspects.size());
  for (const Choice& choice : fix) {
    bool owned = false;
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      const bool points_to_it = contains(choice.mechanisms, suspects[i].cause.mechanism);
      if (contains(undo_lists[i], choice) || shares_a_setting(choice, suspects[i]) ||
          (points_to_it && !choice.broad)) {
        shares[i].push_back(choice);
        owned = true;
      }
    }
    if (!owned) shares.front().push_back(choice);
  }
  for (std::size_t i = 0; i < suspects.size(); ++i) set_fix_flags(suspects[i].cause.fix, shares[i]);
  const Places of_b = program::places_of(*experiments.changes(experiments.b()));
  Suspects active;
  for (const Suspect& suspect : suspects) {
    if (suspect.cause.fix.has_flags()) {
      active.push_back(suspect);
    } else if (moves_something_alone(suspect, suspects, of_b)) {
      set_fix_flags(active.emplace_back(suspect).cause.fix, fix);
    } else {
      // Its lines may still be needed to restore A, where another mechanism acts on them.
      const auto recipient =
          std::find_if(suspects.begin(), suspects.end(),
                       [](const Suspect& other) { return other.cause.fix.has_flags(); });
      recipient->lines.insert(suspect.lines.begin(), suspect.lines.end());
      if (!active.empty()) active.front().lines.insert(suspect.lines.begin(), suspect.lines.end());
    }
  }
  suspects = std::move(active);
}

bool try_patch(ProgramExperiments& experiments, EditedSources& edited_sources,
               const Suspects& suspects, const Suspect& suspect, const pin::Patch& patch,
               Fix& fix) {
  const Recipe& loose = suspect.cause.in_b ? experiments.b() : experiments.a();
  const Recipe& strict = suspect.cause.in_b ? experiments.a() : experiments.b();
  if (experiments.agree(edited_sources.patched(loose, patch), strict,
                        suspects.size() == 1 ? nullptr : &suspect.moved)) {
    return true;
  }
  if (suspects.size() == 1 || !suspect.cause.in_b) return false;
  const Recipe others = with_fixes(experiments, suspects, &suspect);
  const Strings& flags = others.build.flags;
  const bool only_appends = std::all_of(suspects.begin(), suspects.end(), [](const Suspect& any) {
    return any.cause.fix.only_appends();
  });
  if (!only_appends || experiments.agree(others, strict)) return false;
  if (!experiments.agree(edited_sources.patched(others, patch), strict)) return false;
  fix.patch_flags.assign(flags.begin() + std::ssize(loose.build.flags), flags.end());
  return true;
}

/// Returns whether the patched program has no instruction of the mechanism left, so that no other
/// input can reach one. This can be checked only for mechanisms that show in single instructions of
/// the object files.
bool covers_all(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                const Cause& cause, const pin::Patch& patch) {
  if (experiments.is_narrowed() || experiments.program().has(program::Language::cuda)) return false;
  if (cause.mechanism != "fma-contraction" && cause.mechanism != "approximate-instruction")
    return false;
  const Recipe patched =
      edited_sources.patched(cause.in_b ? experiments.b() : experiments.a(), patch);
  const code::Instructions all = code.side(patched).instructions;
  return !all.empty() && std::none_of(all.begin(), all.end(), [&](const code::Instruction& one) {
    return cause.mechanism == "fma-contraction" ? one.operation == code::Operation::fused
                                                : one.approximate;
  });
}

}  // namespace

std::optional<WholeFix> find_fix(ProgramExperiments& experiments, CodeView& code,
                                 Suspects& suspects) {
  std::vector<Choices> undo_lists;
  for (const Suspect& suspect : suspects) {
    undo_lists.push_back(suspect.cause.in_b
                             ? undo_list_for(experiments, code, suspect, experiments.b())
                             : Choices());
  }
  const auto fix = search_fix(experiments, code, suspects, interleaved(undo_lists));
  if (!fix) return std::nullopt;
  assign_fix_parts(experiments, suspects, undo_lists, *fix);
  WholeFix whole;
  set_fix_flags(whole, *fix);
  check_shares(experiments, suspects, whole);
  return whole;
}

void check_shares(ProgramExperiments& experiments, Suspects& suspects, const Fix& whole) {
  // A later flag can reset an earlier one, and then only the whole fix works.
  const Recipe shared = with_fixes(experiments, suspects);
  const Recipe verified = with_fix(experiments, experiments.b(), whole);
  const FlagRules& rules = experiments.rules(shared);
  const bool means_the_same =
      resolve(shared.build.flags, rules) == resolve(verified.build.flags, rules) &&
      resolve(shared.linking(), rules) == resolve(verified.linking(), rules);
  if (means_the_same || experiments.restores(shared)) return;
  for (Suspect& suspect : suspects) {
    suspect.cause.fix.flags = whole.flags;
    suspect.cause.fix.drop = whole.drop;
    suspect.cause.fix.link_flags = whole.link_flags;
  }
}

std::optional<Agreement> find_agreement(ProgramExperiments& experiments, CodeView& code,
                                        const Suspects& suspects) {
  const std::array sides{experiments.a(), experiments.b()};
  std::array<Choices, 2> offered;
  for (const int side : {0, 1}) {
    std::vector<Choices> undo_lists;
    for (const Suspect& suspect : suspects) {
      undo_lists.push_back(undo_list_for(experiments, code, suspect, sides[side]));
    }
    offered[side] = interleaved(undo_lists);
    add_new(offered[side], strict_choices(sides[side].build, experiments.program()));
  }
  using Item = std::pair<int, Choice>;
  std::vector<Item> items;
  for (std::size_t i = 0; i < std::max(offered[0].size(), offered[1].size()); ++i) {
    for (const int side : {1, 0}) {
      if (i < offered[side].size() && !offered[side][i].dropped) {
        items.emplace_back(side, offered[side][i]);
      }
    }
  }
  const auto flags_of = [](const std::vector<Item>& chosen, int side) {
    Choices choices;
    for (const auto& [owner, choice] : chosen) {
      if (owner == side) choices.push_back(choice);
    }
    return appended_flags(choices);
  };
  const auto found = minimal_items(items, [&](const std::vector<Item>& now, const auto*) {
    return experiments.agree(sides[0].with(flags_of(now, 0)), sides[1].with(flags_of(now, 1)));
  });
  if (!found) return std::nullopt;
  return Agreement{flags_of(*found, 0), flags_of(*found, 1)};
}

void find_patches(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                  Suspects& suspects) {
  for (Suspect& suspect : suspects) {
    const std::size_t lines = suspect.lines.size() + suspect.cause.untried_lines;
    // In a large program each try is slow, and a patch for one cause of several is of little use.
    const bool is_worthwhile =
        lines <= most_lines_patched && !(code.is_large() && suspects.size() > 1);
    if (suspect.lines.empty() || !is_worthwhile || (suspect.is_named && suspect.settled) ||
        edited_sources.pinner() == nullptr)
      continue;
    Cause& cause = suspect.cause;
    const Build& build = (cause.in_b ? experiments.b() : experiments.a()).build;
    auto patches = edited_sources.pinner()->patches(
        suspect.lines, cause.mechanism, build.compiler.traits(), experiments.program().folder);
    patches.resize(std::min(patches.size(), most_patches_tried));
    for (const pin::Patch& patch : patches) {
      if (!try_patch(experiments, edited_sources, suspects, suspect, patch, cause.fix)) continue;
      cause.fix.set_patch(patch);
      cause.fix.patch_covers_all =
          suspects.size() == 1 && covers_all(experiments, code, edited_sources, cause, patch);
      break;
    }
  }
}

}  // namespace fpmatrix::explain
