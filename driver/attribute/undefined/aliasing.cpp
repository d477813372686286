#include "driver/attribute/undefined/fortran_sources.hpp"
#include "driver/intervene/source/pin/scan.hpp"

namespace fpmatrix::explain {
namespace {

/// Returns gcc's most exact -Wstrict-aliasing warnings. The looser levels warn of legal casts too.
/// clang has no such warning, so gcc is run in its place.
Diagnostics punning_warnings(FaultSearch& search) {
  ProgramExperiments& experiments = search.experiments;
  const Build& b = experiments.b().build;
  build::Builder builder = experiments.step_builder();
  std::vector<fs::path> checks;
  for (const std::size_t index : experiments.open_sources()) {
    const program::Source& source = experiments.program().sources[index];
    if (source.language == program::Language::fortran) continue;
    const Build own = program::for_source(b, source);
    const bool c = b.language(source) == program::Language::c;
    Strings command{
        own.compiler.traits().warns_of_aliasing
            ? own.compiler.path.string()
            : toolchain::default_program(c ? program::Language::c : program::Language::cxx)};
    for (const std::string& flag : normal_flags(own.flags, experiments.rules(experiments.b()))) {
      const bool affects_parsing = flag.starts_with("-D") || flag.starts_with("-I") ||
                                   flag.starts_with("-i") || flag.starts_with("-std=");
      if (affects_parsing) append(command, shell_split(flag));
    }
    append(command, {"-O2", "-fsyntax-only", "-Wstrict-aliasing=3", source.file});
    checks.push_back(builder.add({.name = "x.check",
                                  .command = command,
                                  .inputs = {experiments.built(experiments.a()).executable},
                                  .folder = source.folder}));
  }
  builder.build("");
  std::string log;
  for (const fs::path& check : checks) log += builder.outcome(check).log;
  return search.in_user_files(punned_pointers(log));
}

/// Returns the fewest statements that must not assume anything about memory, for the builds to
/// agree. Of two accesses that conflict, that finds the later.
Diagnostics misordered_accesses(FaultSearch& search, const Suspect& suspect) {
  const pin::Pinner* pinner = search.edited_sources.pinner();
  if (pinner == nullptr) return {};
  std::vector<pin::Statement> statements = pinner->statements();
  std::erase_if(statements, [](const pin::Statement& one) { return !one.dereferences; });
  std::reverse(statements.begin(), statements.end());
  const auto needed = minimal_items(statements, [&](const auto& some, const auto*) {
    return search.agree_when_patched(suspect, pinner->with_memory_barriers(some));
  });
  Diagnostics places;
  for (const pin::Statement& one : needed.value_or(std::vector<pin::Statement>()))
    places.push_back({one.file, one.line});
  return places;
}

}  // namespace

bool convict_type_punning(FaultSearch& search, Suspect& suspect) {
  if (!search.agree_when_defined(suspect, {"aliasing"}) ||
      !search.outlasts_strict_arithmetic(suspect))
    return false;
  const Diagnostics accesses = misordered_accesses(search, suspect);
  const Diagnostics places = accesses.empty() ? punning_warnings(search) : accesses;
  if (places.empty()) return false;
  search.convict(
      suspect, places,
      accesses.empty()
          ? ""
          : "reading memory afresh only here, in a scratch copy, removes the difference");
  suspect.cause.evidence = fmt::format(
      "an object is accessed as another type; with {} on both sides the difference is gone, and "
      "with strict arithmetic it is not",
      search.experiments.rules(suspect.with).defined.at("aliasing").front());
  return true;
}

bool convict_aliased_arguments(FaultSearch& search, Suspect& suspect) {
  constexpr std::size_t most_arguments_tried = 12;
  ProgramExperiments& experiments = search.experiments;
  // The call may lie in a source that compiles alike in both builds.
  const auto sources = repairable_sources(search, true);
  fortran::OwnNames procedures;
  fortran::OwnNames globals;
  for (const auto& [file, source] : sources) source.add_global_names(procedures, globals);
  std::vector<std::pair<fs::path, fortran::SharedArgument>> arguments;
  for (const fortran::OwnNames& reachable : {fortran::OwnNames(), globals}) {
    for (const auto& [file, source] : sources) {
      for (const fortran::SharedArgument& one : source.shared_arguments(procedures, reachable)) {
        if (std::none_of(arguments.begin(), arguments.end(), [&](auto& known) {
              return known.second.passing_a_copy == one.passing_a_copy;
            }))
          arguments.emplace_back(file, one);
      }
      if (arguments.size() >= most_arguments_tried) break;
    }
  }
  arguments.resize(std::min(arguments.size(), most_arguments_tried));
  if (arguments.empty() || !search.outlasts_strict_arithmetic(suspect)) return false;
  for (const auto& [file, argument] : arguments) {
    LineTexts texts;
    add_edits(file, argument.passing_a_copy, texts);
    const pin::Patch patch = replacing(texts, "pass a copy", experiments.program().folder);
    if (!search.agree_when_patched(suspect, patch)) continue;
    // A copy of the argument that receives the result would make any two builds agree. The copy of
    // an input gives what one of them printed.
    const Recipe patched = search.edited_sources.patched(suspect.with, patch);
    if (!experiments.agree(patched, suspect.with, &suspect.moved) &&
        !experiments.agree(patched, suspect.without, &suspect.moved)) {
      continue;
    }
    search.convict(
        suspect,
        {{file, argument.line,
          fmt::format(
              "the callee reaches '{}' under two names and changes it, which Fortran forbids",
              argument.name)}},
        "passing a copy only here, in a scratch copy, removes the difference");
    suspect.cause.fix.set_patch(patch);
    return true;
  }
  return false;
}

}  // namespace fpmatrix::explain
