#include <regex>

#include "driver/attribute/undefined/fortran_sources.hpp"
#include "support/resources.hpp"

namespace fpmatrix::explain {
namespace {

bool is_signed_overflow(const Diagnostic& report) {
  return has_text(report.message, "signed integer overflow") ||
         report.message.starts_with("negation of");
}

Diagnostics valgrind_findings(FaultSearch& search, const Suspect& suspect) {
  const auto valgrind = find_program("valgrind");
  const Recipe plain = suspect.without.with({"-O0"});
  if (!valgrind || plain.build.compiler.is_cuda() || !search.experiments.built(plain).ok())
    return {};
  const Strings launcher{*valgrind, "-q", "--track-origins=yes", "--fullpath-after="};
  return search.in_user_files(
      uninitialised_allocations(search.experiments.run_slowly(plain, launcher).errors));
}

/// Returns a patch that holds the subscripts on the reported line within their arrays.
pin::Patch staying_in_bounds(FaultSearch& search, const Diagnostic& report) {
  static const std::regex subscript(R"((\w|\])\[[^\[\]]+\])");
  LineTexts texts;
  const auto sources = repairable_sources(search, true);
  const Strings lines = lines_of_file(report.file);
  if (sources.contains(report.file) && !report.variable.empty()) {
    add_edits(report.file, sources.at(report.file).clamping(report.variable, report.line), texts);
  } else if (report.line <= std::ssize(lines) && lines[report.line - 1].size() < 1000 &&
             (has_text(report.message, "out of bounds") || has_text(report.message, "flow") ||
              has_text(report.message, "insufficient space"))) {
    texts[{report.file, report.line}] =
        std::regex_replace(lines[report.line - 1], subscript, "$1[0]");
  }
  return replacing(texts, "", search.experiments.program().folder);
}

}  // namespace

bool convict_signed_overflow(FaultSearch& search, Suspect& suspect) {
  if (!search.agree_when_defined(suspect, {"overflow"})) return false;
  Diagnostics found = search.sanitizer_findings();
  std::erase_if(found, std::not_fn(is_signed_overflow));
  if (found.empty() || !search.outlasts_strict_arithmetic(suspect)) return false;
  // A program may overflow harmlessly elsewhere, as a hash does, so each line is made to wrap.
  const pin::Pinner* pinner = search.edited_sources.pinner();
  std::optional<Diagnostics> needed;
  if (pinner != nullptr) {
    needed = minimal_items(found, [&](const Diagnostics& some, const Diagnostics*) {
      pin::Lines lines;
      for (const Diagnostic& one : some) lines.insert({one.file, one.line});
      return search.agree_when_patched(suspect, pinner->with_wrapping_integers(lines));
    });
  }
  search.convict(
      suspect, needed.value_or(found),
      needed ? "making only this wrap around, in a scratch copy, removes the difference" : "");
  suspect.cause.evidence +=
      fmt::format("; with {} on both sides the difference is gone",
                  search.experiments.rules(suspect.with).defined.at("overflow").front());
  return true;
}

bool convict_reported_fault(FaultSearch& search, Suspect& suspect) {
  Diagnostics found = search.sanitizer_findings();
  std::erase_if(found, is_signed_overflow);
  const auto convict = [&](const Diagnostics& places, const std::string& line_proof) {
    search.convict(suspect, places, line_proof);
    suspect.cause.evidence = "a checked run reports: " + suspect.cause.evidence;
    suspect.cause.confirmed = !line_proof.empty();
    return true;
  };
  Diagnostics on_its_lines = found;
  std::erase_if(on_its_lines, [&](const Diagnostic& one) {
    return !suspect.lines.contains({one.file, one.line});
  });
  // A conversion that is out of range is itself arithmetic, and pinning has found its line.
  const auto is_of_arithmetic = [](const Diagnostic& one) {
    return has_text(one.message, "outside the range");
  };
  const bool has_two_builds = suspect.with.key() != suspect.without.key();
  const auto is_no_rounding = [&] {
    return !has_two_builds || search.outlasts_strict_arithmetic(suspect);
  };
  if (!on_its_lines.empty() && (is_of_arithmetic(on_its_lines.front()) || is_no_rounding()))
    return convict(on_its_lines, std::string(suspect.cause.line_proof));
  if (suspect.cause.confirmed || (suspect.has_switch() && !suspect.lines.empty())) return false;
  if (found.empty()) found = valgrind_findings(search, suspect);
  if (found.empty() || !is_no_rounding()) return false;
  if (!has_two_builds) return convict(found, "");
  for (const Diagnostic& report : found) {
    if (search.agree_when_patched(suspect, staying_in_bounds(search, report)))
      return convict(
          {report},
          "keeping only these subscripts in bounds, in a scratch copy, removes the difference");
  }
  // A difference that remains without optimisation has some other cause than a harmless fault.
  return search.experiments.agree(suspect.with.with({"-O0"}), suspect.without.with({"-O0"}),
                                  &suspect.moved) &&
         convict(found, "");
}

}  // namespace fpmatrix::explain
