#include "driver/attribute/fix/fix_search.hpp"

#include "driver/attribute/fix/whole_fix.hpp"
#include "driver/attribute/flags/flag_choices.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {
namespace {

constexpr std::size_t most_patches_tried = 4;

Choices ladder_of(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                  const Recipe& side) {
  std::set<std::string> calls = code.calls(suspect.strict(), suspect.lines);
  // Without lines, only the calls that the loose side has lost are in question.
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

/// Every ladder's first rung, then every second one, and so on.
Choices interleaved(const std::vector<Choices>& ladders) {
  Choices rungs;
  for (std::size_t height = 0, added = 1; std::exchange(added, 0) > 0; ++height) {
    for (const Choices& ladder : ladders) {
      if (height < ladder.size()) add_new(rungs, {ladder[height]}), ++added;
    }
  }
  return rungs;
}

bool shares_a_setting(const Choice& choice, const Suspect& suspect) {
  return std::any_of(suspect.trigger.begin(), suspect.trigger.end(),
                     [&](const Choice& other) { return other.setting == choice.setting; });
}

/// The way back from B to A, with the passes of a level in its place.
Choices way_back(ProgramExperiments& experiments, CodeView& code, const Suspects& suspects) {
  Choices back;
  for (const Choice& choice :
       choices_towards(experiments, code, experiments.b(), experiments.a())) {
    if (!choice.is_level()) back.push_back(choice);
    for (const Choice& part : choice.parts) {
      if (!part.is_level()) back.push_back(part);
    }
  }
  std::stable_partition(back.begin(), back.end(), [&](const Choice& choice) {
    return std::any_of(suspects.begin(), suspects.end(),
                       [&](const Suspect& suspect) { return shares_a_setting(choice, suspect); });
  });
  return back;
}

std::size_t negative_nans(const program::Run& run) {
  std::size_t count = 0;
  for (const std::string& stream : run.streams) {
    for (std::size_t at = 0; (at = stream.find("-nan", at)) != std::string::npos; ++at) ++count;
  }
  return count;
}

/// All NaNs are one value here, but not to diff, so a fix that keeps their signs is preferred.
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
                                  const Suspects& suspects, const Choices& rungs) {
  if (auto fix = fewest_that_restore(experiments, rungs)) return fix;
  Choices back = way_back(experiments, code, suspects);
  Choices at_link;
  std::copy_if(back.begin(), back.end(), std::back_inserter(at_link),
               [](const Choice& choice) { return choice.phase == Phase::link; });
  std::erase_if(back, [](const Choice& choice) { return choice.flag.starts_with("-O"); });
  back = in_both_phases(back);
  if (auto fix = fewest_that_restore(experiments, back)) return fix;
  Choices all = at_link;
  add_new(all, rungs);
  add_new(all, back);
  auto fix = all == back ? std::nullopt : fewest_that_restore(experiments, all);
  // Flags that one command can take are preferred, though they change the compiled code too.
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

/// The suspects' fixes but one, one after the other as a user would append them.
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

void share_out(ProgramExperiments& experiments, Suspects& suspects,
               const std::vector<Choices>& ladders, const Choices& fix) {
  std::vector<Choices> shares(suspects.size());
  for (const Choice& choice : fix) {
    bool owned = false;
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      const bool points_to_it = contains(choice.mechanisms, suspects[i].cause.mechanism);
      if (contains(ladders[i], choice) || shares_a_setting(choice, suspects[i]) ||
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
      const auto heir = std::find_if(suspects.begin(), suspects.end(), [](const Suspect& other) {
        return other.cause.fix.has_flags();
      });
      heir->lines.insert(suspect.lines.begin(), suspect.lines.end());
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

/// Whether the patched program has no instruction of the mechanism anywhere, so that no other input
/// can reach one. Only these mechanisms show in single instructions of the objects.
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
  std::vector<Choices> ladders;
  for (const Suspect& suspect : suspects) {
    ladders.push_back(suspect.cause.in_b ? ladder_of(experiments, code, suspect, experiments.b())
                                         : Choices());
  }
  const auto fix = search_fix(experiments, code, suspects, interleaved(ladders));
  if (!fix) return std::nullopt;
  share_out(experiments, suspects, ladders, *fix);
  WholeFix whole;
  set_fix_flags(whole, *fix);
  check_shares(experiments, suspects, whole);
  return whole;
}

void check_shares(ProgramExperiments& experiments, Suspects& suspects, const Fix& whole) {
  // A later flag can reset an earlier one, and then only the whole list will do.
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
    std::vector<Choices> ladders;
    for (const Suspect& suspect : suspects) {
      ladders.push_back(ladder_of(experiments, code, suspect, sides[side]));
    }
    offered[side] = interleaved(ladders);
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
    if (suspect.lines.empty() || !is_worthwhile || edited_sources.pinner() == nullptr) continue;
    Cause& cause = suspect.cause;
    const Build& build = (cause.in_b ? experiments.b() : experiments.a()).build;
    auto patches = edited_sources.pinner()->patches(
        suspect.lines, cause.mechanism, build.compiler.traits(), experiments.program().folder);
    patches.resize(std::min(patches.size(), most_patches_tried));
    for (const pin::Patch& patch : patches) {
      if (!try_patch(experiments, edited_sources, suspects, suspect, patch, cause.fix)) continue;
      cause.fix.patch = patch.diff;
      cause.fix.patch_summary = patch.summary;
      cause.fix.patch_covers_all =
          suspects.size() == 1 && covers_all(experiments, code, edited_sources, cause, patch);
      break;
    }
  }
}

}  // namespace fpmatrix::explain
