#include "driver/attribute/lines/line_scores.hpp"
#include <regex>
#include "driver/plan/catalog.hpp"

namespace fpmatrix::explain {
namespace {

std::string kind_name(pin::Kind kind) {
  static const Strings names{"add",     "subtract", "multiply",   "divide",  "negate", "compare",
                             "convert", "classify", "maths_call", "library", "literal"};
  return names.at(static_cast<std::size_t>(kind));
}

/// Returns whether the line accumulates into a scalar (`s += x`, `s = s + x`) or calls an intrinsic
/// that sums. Pinning any line of a loop stops its vectorisation, but vectorisation changes the
/// order only on such a line.
bool accumulates(const std::string& text) {
  static const std::regex pattern(
      R"(\w\s*[-+*]=|\b(\w+)\s*=[^=;]*\b\1\b|\b(sum|dot_product|norm2|matmul)\s*\()",
      std::regex::icase);
  return std::regex_search(text.substr(0, 500), pattern);
}

}  // namespace

Scores score_lines(ProgramBuilds& builds, CodeView& code, const Suspect& suspect,
                   const pin::Lines& lines, const Strings& mechanisms) {
  Scores scores;
  for (const pin::Line& line : lines) {
    int& score = scores[line];
    for (std::size_t i = 0; i < mechanisms.size() && score == 0; ++i) {
      if (evidence_in(code, mechanisms[i], suspect.loose(), suspect.strict(), {line})) {
        score = i == 0 ? 6 : 4;
      }
    }
    if (!code.differs(suspect.with, suspect.without, line)) continue;
    ++score;
    if (contains(mechanisms, "reassociation") &&
        accumulates(blamed_line(line, false, builds.program().folder).text)) {
      ++score;
    }
  }
  return scores;
}

Scores score_pinnable_lines(ProgramBuilds& builds, CodeView& code, EditedSources& edited_sources,
                            const Suspect& suspect) {
  pin::Lines lines = edited_sources.lines();
  // Fortran's types are not parsed, so only the code shows that a statement computes with reals.
  pin::Lines computing = code.lines_of(suspect.with);
  computing.merge(code.lines_of(suspect.without));
  std::erase_if(lines, [&](const pin::Line& line) {
    return program::language_of(line.file) == program::Language::fortran &&
           !computing.contains(line);
  });
  Scores scores = score_lines(builds, code, suspect, lines, suspect.candidates);
  if (edited_sources.pinner() == nullptr) return scores;
  pin::Lines fitting;
  for (const pin::Site& site : edited_sources.pinner()->sites()) {
    for (const std::string& mechanism : suspect.candidates) {
      const bool fits =
          contains(plan::catalog().mechanism(mechanism).operations, kind_name(site.kind)) &&
          (mechanism != "complex-range" || site.is_complex());
      if (fits && scores.contains(site.place)) fitting.insert(site.place);
    }
  }
  for (const pin::Line& line : fitting) scores[line] += 3;
  return scores;
}

std::vector<pin::Line> best_first(const Scores& scores) {
  std::vector<pin::Line> lines;
  for (const auto& [line, score] : scores) lines.push_back(line);
  std::stable_sort(lines.begin(), lines.end(),
                   [&](auto& one, auto& other) { return scores.at(one) > scores.at(other); });
  return lines;
}

}  // namespace fpmatrix::explain
