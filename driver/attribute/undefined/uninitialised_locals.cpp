#include "driver/attribute/undefined/fortran_sources.hpp"

namespace fpmatrix::explain {
namespace {

const std::string uninitialised = "uninitialised";
constexpr std::size_t most_fortran_variables = 12;

enum class Repair { zero, save };

bool is_fortran(const Diagnostic& variable) {
  return program::language_of(variable.file) == program::Language::fortran;
}

pin::Patch repairing(FaultSearch& search, const Diagnostics& variables, Repair repair) {
  LineTexts texts;
  const auto fortran_sources = repairable_sources(search);
  for (const Diagnostic& one : variables) {
    if (const auto source = fortran_sources.find(one.file); source != fortran_sources.end()) {
      add_edits(one.file,
                repair == Repair::save ? source->second.saving(one.variable, one.line)
                                       : source->second.zeroing(one.variable, one.line),
                texts);
    } else if (!is_fortran(one)) {
      std::string& text =
          texts.try_emplace({one.file, one.line}, lines_of_file(one.file).at(one.line - 1))
              .first->second;
      text = with_initialiser(text, one.variable);
    }
  }
  return replacing(texts,
                   repair == Repair::save
                       ? "keep its value between calls"
                       : "give it a value (zero here, which may not be the one you meant)",
                   search.experiments.program().folder);
}

/// Returns the names on the line at which a Fortran program first computes with an unset real.
Diagnostics trapped_variables(FaultSearch& search, const Suspect& suspect) {
  const auto sources = repairable_sources(search);
  Diagnostics variables;
  for (const Recipe* side : {&suspect.with, &suspect.without}) {
    const Recipe trapping = search.defined(side->with({"-O0"}), {"trapping"});
    if (sources.empty() || !variables.empty() || !search.experiments.built(trapping).ok()) continue;
    const std::string errors = search.experiments.run_slowly(trapping).errors;
    for (const Diagnostic& place : search.in_user_files(fortran_backtrace(errors))) {
      if (!sources.contains(place.file)) continue;
      for (const std::string& name : sources.at(place.file).names_at(place.line))
        variables.push_back({place.file, place.line, read_too_early(name), name});
    }
  }
  return variables;
}

Diagnostics declared_without_value(FaultSearch& search) {
  Diagnostics all;
  for (const fs::path& file : search.open_files()) {
    if (program::language_of(file) != program::Language::fortran)
      append(all, bare_declarations(file, read_file(file)));
  }
  return all;
}

/// Returns the fewest of these variables whose repair cures.
std::optional<Diagnostics> fewest_to_repair(FaultSearch& search, const Suspect& suspect,
                                            Diagnostics among, Repair repair, const Cure& cures) {
  // Fortran's declarations are not parsed, so a name may be an argument's or a function's.
  std::size_t tried = 0;
  std::erase_if(among, [&](const Diagnostic& one) {
    if (!is_fortran(one)) return repair == Repair::save;
    const pin::Patch patch = repairing(search, {one}, repair);
    return ++tried > most_fortran_variables || patch.files.empty() ||
           !search.experiments.built(search.edited_sources.patched(suspect.with, patch)).ok();
  });
  for (const Diagnostic& one : among) {
    if (is_fortran(one) && cures(repairing(search, {one}, repair))) return Diagnostics{one};
  }
  return minimal_items(among, [&](const Diagnostics& some, const Diagnostics*) {
    return cures(repairing(search, some, repair));
  });
}

bool locate(FaultSearch& search, Suspect& suspect, Repair repair, const Cure& cures) {
  auto needed = fewest_to_repair(search, suspect, warned_variables(search, suspect), repair, cures);
  if (!needed) {
    Diagnostics others = trapped_variables(search, suspect);
    append(others, declared_without_value(search));
    needed = fewest_to_repair(search, suspect, others, repair, cures);
  }
  if (!needed) return false;
  // gfortran may warn at the end of the procedure.
  const auto sources = repairable_sources(search);
  for (Diagnostic& one : *needed) {
    if (sources.contains(one.file))
      one.line = sources.at(one.file).line_using(one.variable, one.line);
  }
  if (repair == Repair::save)
    needed->front().message = fmt::format("'{}' is used as an earlier call left it, but lacks SAVE",
                                          needed->front().variable);
  search.convict(suspect, *needed,
                 fmt::format("{} only this, in a scratch copy, removes the difference",
                             repair == Repair::save ? "saving" : "initialising"));
  suspect.cause.fix.set_patch(repairing(search, *needed, repair));
  return true;
}

/// Returns whether the output depends on what unset variables hold.
bool reads_unset_variables(FaultSearch& search, const Suspect& suspect) {
  for (const Recipe* side : {&suspect.with, &suspect.without}) {
    const Recipe filled = search.defined(*side, {"poisoned"});
    if (search.experiments.built(filled).ok() && filled.key() != side->key() &&
        !search.experiments.agree(filled, search.defined(*side, {uninitialised}), &suspect.moved)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Diagnostics warned_variables(FaultSearch& search, const Suspect& suspect) {
  ProgramExperiments& experiments = search.experiments;
  std::string log;
  for (const Recipe* recipe : {&experiments.a(), &experiments.b(), &suspect.with})
    log += experiments.built(*recipe).warnings;
  Diagnostics found = search.in_user_files(uninitialised_variables(log));
  for (const auto& [index, build] : experiments.a().other_builds) {
    // The search has ruled this source out.
    const fs::path file = fs::weakly_canonical(experiments.program().sources[index].path());
    std::erase_if(found, [&](const Diagnostic& one) { return one.file == file; });
  }
  return found;
}

bool locate_uninitialised(FaultSearch& search, Suspect& suspect, const Cure& cures) {
  if (locate(search, suspect, Repair::zero, cures)) return true;
  const Diagnostics warned = warned_variables(search, suspect);
  if (!warned.empty()) search.convict(suspect, warned, "");
  return !warned.empty();
}

bool convict_uninitialised_local(FaultSearch& search, Suspect& suspect) {
  if (!search.agree_when_defined(suspect, {uninitialised})) return false;
  if (!reads_unset_variables(search, suspect) && !search.outlasts_strict_arithmetic(suspect))
    return false;
  const Cure cures = [&](const pin::Patch& patch) {
    return search.agree_when_patched(suspect, patch);
  };
  if (!locate_uninitialised(search, suspect, cures)) return false;
  suspect.cause.evidence +=
      fmt::format("; with {} on both sides the difference is gone",
                  search.experiments.rules(suspect.with).defined.at(uninitialised).front());
  return true;
}

bool convict_missing_save(FaultSearch& search, Suspect& suspect) {
  ProgramExperiments& experiments = search.experiments;
  if (!experiments.rules(suspect.with).defined.contains("unsaved") ||
      !search.agree_when_defined(suspect, {"unsaved"}) || !reads_unset_variables(search, suspect)) {
    return false;
  }
  // If a variable is meant to start at zero on each call, saving it is not the repair. That is so
  // unless one of the builds already prints what it would with SAVE, and not what it would with
  // zero.
  const auto prints_as = [&](const Recipe& side, const char* kind) {
    return experiments.agree(side, search.defined(side, {kind}), &suspect.moved);
  };
  const auto keeps_values = [&](const Recipe& side) {
    return prints_as(side, "unsaved") &&
           !experiments.agree(side, search.defined(suspect.with, {uninitialised}),
                              &suspect.moved) &&
           !experiments.agree(side, search.defined(suspect.without, {uninitialised}),
                              &suspect.moved);
  };
  const bool only_save_cures = !search.agree_when_defined(suspect, {uninitialised});
  if (!only_save_cures && !keeps_values(suspect.with) && !keeps_values(suspect.without))
    return false;
  return locate(search, suspect, Repair::save,
                [&](const pin::Patch& patch) { return search.agree_when_patched(suspect, patch); });
}

}  // namespace fpmatrix::explain
