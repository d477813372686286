#include "driver/attribute/program/undefined.hpp"

#include "driver/attribute/lines/line_edits.hpp"
#include "driver/subject/program/drivers.hpp"

#include "support/minimise.hpp"
#include "support/resources.hpp"

namespace fpmatrix::explain {
namespace {

const std::string uninitialised = "uninitialised";
const std::string aliasing = "aliasing";
const std::string overflow = "overflow";
constexpr std::size_t most_reports = 5;

pin::Patch initialising(const Diagnostics& variables, const fs::path& folder) {
  std::map<pin::Line, std::string> texts;
  for (const Diagnostic& one : variables) {
    std::string& text =
        texts.try_emplace({one.file, one.line}, lines_of_file(one.file).at(one.line - 1))
            .first->second;
    text = with_initialiser(text, one.variable);
  }
  return replacing(texts, "give it a value (zero here, which may not be the one you meant)",
                   folder);
}

bool is_signed_overflow(const Diagnostic& report) {
  return has_text(report.message, "signed integer overflow") ||
         report.message.starts_with("negation of");
}

/// Returns whether the code shows a rounding mechanism that would also vanish if a flag merely
/// blocked an optimisation.
bool may_be_rounding(const Suspect& suspect) {
  return contains(suspect.candidates, "reassociation") ||
         contains(suspect.candidates, "excess-precision") ||
         contains(suspect.candidates, "fma-contraction");
}

}  // namespace

Recipe UndefinedCheck::defined(const Recipe& recipe, const Strings& kinds) const {
  const auto& remedies = experiments_.rules(recipe).defined;
  Strings flags;
  for (const std::string& kind : kinds) {
    if (remedies.contains(kind)) append(flags, remedies.at(kind));
  }
  return recipe.with(flags);
}

bool UndefinedCheck::agree_when_defined(const Suspect& suspect, const Strings& kinds) {
  return experiments_.agree(defined(suspect.with, kinds), defined(suspect.without, kinds),
                            &suspect.moved);
}

/// Returns the diagnostics in the user's files, with their paths resolved. It keeps only the
/// innermost such frame of each stack trace.
Diagnostics UndefinedCheck::in_user_files(Diagnostics found) const {
  Diagnostics kept;
  for (Diagnostic& one : found) {
    one.file = fs::weakly_canonical(experiments_.program().folder / one.file);
    const bool outer_frame = !kept.empty() && kept.back().message == one.message &&
                             !has_text(one.message, "aliasing") && one.variable.empty();
    if (!is_system_file(one.file) && !outer_frame) kept.push_back(one);
  }
  return kept;
}

Diagnostics UndefinedCheck::warned_variables(const Suspect& suspect) {
  std::string log;
  for (const Recipe* recipe : {&experiments_.a(), &experiments_.b(), &suspect.with}) {
    log += experiments_.built(*recipe).warnings;
  }
  Diagnostics found = in_user_files(uninitialised_variables(log));
  for (const auto& [index, build] : experiments_.a().other_builds) {
    // The search has ruled this source out.
    const fs::path file = fs::weakly_canonical(experiments_.program().sources[index].path());
    std::erase_if(found, [&](const Diagnostic& one) { return one.file == file; });
  }
  return found;
}

Diagnostics UndefinedCheck::all_bare_declarations() {
  std::set<fs::path> files;
  for (const pin::Line& line : code_.lines_of(experiments_.a())) files.insert(line.file);
  Diagnostics all;
  for (const fs::path& file : files) append(all, bare_declarations(file, read_file(file)));
  return all;
}

/// Returns the -Wstrict-aliasing warnings of the most exact level that gives any, from 3 down to
/// `loosest_level`. clang has no such warning, so gcc is run in its place.
Diagnostics UndefinedCheck::punning(int loosest_level) {
  const program::Program& program = experiments_.program();
  const Build& b = experiments_.b().build;

  for (int level = 3; level >= loosest_level; --level) {
    build::Builder builder = experiments_.step_builder();
    std::vector<fs::path> checks;
    for (const std::size_t index : experiments_.open_sources()) {
      const program::Source& source = program.sources[index];
      if (source.language == program::Language::fortran) continue;
      const Build own = program::for_source(b, source);
      const bool c = b.language(source) == program::Language::c;
      Strings command{
          own.compiler.traits().warns_of_aliasing
              ? own.compiler.path.string()
              : toolchain::default_program(c ? program::Language::c : program::Language::cxx)};
      for (const std::string& flag :
           normal_flags(own.flags, experiments_.rules(experiments_.b()))) {
        const bool affects_parsing = flag.starts_with("-D") || flag.starts_with("-I") ||
                                     flag.starts_with("-i") || flag.starts_with("-std=");
        if (affects_parsing) append(command, shell_split(flag));
      }
      append(command,
             {"-O2", "-fsyntax-only", fmt::format("-Wstrict-aliasing={}", level), source.file});
      checks.push_back(builder.add({.name = "x.check",
                                    .command = command,
                                    .inputs = {experiments_.built(experiments_.a()).executable},
                                    .folder = source.folder}));
    }
    builder.build("");
    std::string log;
    for (const fs::path& check : checks) log += builder.outcome(check).log;
    if (Diagnostics found = in_user_files(punned_pointers(log)); !found.empty()) return found;
  }
  return {};
}

const Diagnostics& UndefinedCheck::sanitizer_findings() {
  if (sanitizer_findings_) return *sanitizer_findings_;
  sanitizer_findings_.emplace();
  for (const std::string& flags : experiments_.rules(experiments_.a()).sanitizers) {
    // Optimisation can remove the very operation that is undefined.
    const Recipe checked = experiments_.whole_a().with({"-O0"}).with(shell_split(flags));
    if (!experiments_.built(checked).ok()) continue;
    const program::Run run = experiments_.run_slowly(checked);
    *sanitizer_findings_ = in_user_files(sanitizer_reports(run.errors));
    if (!sanitizer_findings_->empty() || !has_text(run.errors, "Sanitizer")) break;
  }
  return *sanitizer_findings_;
}

Diagnostics UndefinedCheck::valgrind_findings(const Suspect& suspect) {
  const auto valgrind = find_program("valgrind");
  const Recipe plain = suspect.without.with({"-O0"});
  if (!valgrind || plain.build.compiler.is_cuda() || !experiments_.built(plain).ok()) return {};
  const Strings launcher{*valgrind, "-q", "--track-origins=yes", "--fullpath-after="};
  return in_user_files(uninitialised_allocations(experiments_.run_slowly(plain, launcher).errors));
}

void UndefinedCheck::blame(Cause& cause, const Diagnostics& found, bool confirmed) const {
  cause = {.mechanism = undefined_behaviour, .flags = cause.flags, .drop = cause.drop};
  for (const Diagnostic& one : found) {
    const BlamedLine line =
        blamed_line({one.file, one.line}, confirmed, experiments_.program().folder);
    const bool repeats = !cause.lines.empty() && cause.lines.back().line == line.line &&
                         cause.lines.back().file == line.file;
    if (repeats || cause.lines.size() == most_reports) continue;
    cause.lines.push_back(line);
    if (!contains(cause.files, line.file)) cause.files.push_back(line.file);
  }
  if (!found.empty()) cause.evidence = found.front().message;
}

void UndefinedCheck::locate_uninitialised(Suspect& suspect,
                                          const std::function<bool(const pin::Patch&)>& cures) {
  const fs::path& folder = experiments_.program().folder;
  const Diagnostics warned = warned_variables(suspect);
  const auto fewest = [&](const Diagnostics& among) {
    return minimal_items(among, [&](const Diagnostics& now, const Diagnostics*) {
      return edited_sources_.pinner() != nullptr && cures(initialising(now, folder));
    });
  };
  auto needed = fewest(warned);
  if (!needed) needed = fewest(all_bare_declarations());
  blame(suspect.cause, needed.value_or(warned), needed.has_value());
  if (suspect.cause.evidence.empty()) suspect.cause.evidence = "a variable is read uninitialised";
  if (!needed) return;
  const pin::Patch patch = initialising(*needed, folder);
  suspect.cause.line_proof = "initialising only this, in a scratch copy, removes the difference";
  suspect.cause.fix = {.patch = patch.diff, .patch_summary = patch.summary};
}

bool UndefinedCheck::confirm_undefined(Suspect& suspect, const std::string& kind) {
  if (!agree_when_defined(suspect, {kind})) return false;
  if (kind == uninitialised) {
    locate_uninitialised(suspect, [&](const pin::Patch& patch) {
      return experiments_.agree(edited_sources_.patched(suspect.with, patch),
                                edited_sources_.patched(suspect.without, patch), &suspect.moved);
    });
  } else {
    Diagnostics found =
        kind == aliasing ? punning(may_be_rounding(suspect) ? 2 : 1) : sanitizer_findings();
    if (kind == overflow) std::erase_if(found, std::not_fn(is_signed_overflow));
    if (found.empty() && (kind == overflow || may_be_rounding(suspect))) return false;
    sanitizers_confirmed_ = sanitizers_confirmed_ || kind == overflow;
    blame(suspect.cause, found, false);
    if (kind == aliasing) suspect.cause.evidence = "an object is accessed as another type";
  }
  const Strings& remedy = experiments_.rules(suspect.with).defined.at(kind);
  suspect.cause.evidence +=
      fmt::format("; with {} on both sides the difference is gone", remedy.front());
  suspect.cause.confirmed = true;
  return true;
}

bool UndefinedCheck::is_in_question(const Suspect& suspect) {
  return !tried_.contains(suspect.id) && !warned_variables(suspect).empty();
}

void UndefinedCheck::try_defining(Suspect& suspect) {
  tried_.insert(suspect.id);
  const bool warned = !warned_variables(suspect).empty();
  if (warned && confirm_undefined(suspect, uninitialised)) return;
  if (suspect.has_switch()) return;
  const bool names_aliasing =
      std::any_of(suspect.trigger.begin(), suspect.trigger.end(),
                  [](const Choice& choice) { return has_text(choice.flag, "strict-aliasing"); });
  if (!names_aliasing && !agree_when_defined(suspect, {uninitialised, aliasing, overflow})) return;
  for (const std::string& kind : {aliasing, uninitialised, overflow}) {
    if (confirm_undefined(suspect, kind)) return;
  }
}

void UndefinedCheck::try_sanitizers(Suspect& suspect) {
  if (suspect.is_undefined() || (suspect.has_switch() && suspect.cause.confirmed)) return;
  // Any flag can expose an uninitialised read, even one that permits rounding.
  if (suspect.has_switch() && confirm_undefined(suspect, uninitialised)) return;
  Diagnostics found = sanitizer_findings();
  std::erase_if(found, is_signed_overflow);
  Diagnostics on_its_lines = found;
  std::erase_if(on_its_lines, [&](const Diagnostic& one) {
    return !suspect.lines.contains({one.file, one.line});
  });
  const bool tied = !on_its_lines.empty();
  if (!tied && (suspect.cause.confirmed || (suspect.has_switch() && !suspect.lines.empty())))
    return;
  if (found.empty()) found = valgrind_findings(suspect);
  if (found.empty()) return;
  const std::string proof = suspect.cause.line_proof;
  blame(suspect.cause, tied ? on_its_lines : found, tied);
  suspect.cause.evidence = "a checked run reports: " + suspect.cause.evidence;
  suspect.cause.confirmed = tied;
  if (tied) suspect.cause.line_proof = proof;
  sanitizers_confirmed_ = true;
}

std::optional<Cause> UndefinedCheck::behind_noise() {
  const Places& unstable = experiments_.noise().results;
  const auto moves = [&](const Recipe& recipe) {
    const Places moving = experiments_.moving_outputs(recipe);
    return !experiments_.built(recipe).ok() ||
           std::any_of(moving.begin(), moving.end(),
                       [&](auto& at) { return unstable.contains(at); });
  };
  const bool a_moves = moves(experiments_.a());
  const Recipe& side = a_moves ? experiments_.a() : experiments_.b();
  const auto settles = [&](const Recipe& recipe) { return !moves(recipe); };
  Suspect suspect{side, side};
  // A seed from the clock moves both builds, and can look fixed because it stays the same for a
  // moment.
  const bool one_build_alone = !experiments_.uses_threads() && a_moves != moves(experiments_.b());
  if ((one_build_alone || !warned_variables(suspect).empty()) &&
      settles(defined(side, {uninitialised})) && moves(side)) {
    locate_uninitialised(suspect, [&](const pin::Patch& patch) {
      return settles(edited_sources_.patched(side, patch));
    });
    suspect.cause.evidence += "; with all variables initialised, the results stop moving";
    suspect.cause.confirmed = true;
  } else if (one_build_alone) {
    try_sanitizers(suspect);
  }
  if (!suspect.is_undefined()) return std::nullopt;
  suspect.cause.outputs = experiments_.describe_noise(unstable);
  return suspect.cause;
}

Strings UndefinedCheck::notes() const {
  if (sanitizers_confirmed_ || !sanitizer_findings_ || sanitizer_findings_->empty()) return {};
  const Diagnostic& first = sanitizer_findings_->front();
  return {fmt::format("a sanitizer reports {}:{}: {}; no experiment ties that to this difference",
                      shown_path(first.file, experiments_.program().folder), first.line,
                      first.message)};
}

}  // namespace fpmatrix::explain
