#include "driver/explain/line_search.hpp"

#include "driver/explain/minimise.hpp"
#include "driver/explain/transplant.hpp"

namespace fpmatrix::explain {
namespace {

constexpr std::size_t most_suspected_lines = 5;

using Scores = std::map<pin::Line, int>;

std::string kind_name(pin::Kind kind) {
  static const Strings names{"add",     "subtract", "multiply",   "divide",  "negate", "compare",
                             "convert", "classify", "maths_call", "library", "literal"};
  return names.at(static_cast<std::size_t>(kind));
}

/// `s += x` or `s = s + x`, of a scalar. Pinning any line of a loop stops its vectorisation, but
/// only such a line has its order changed by it.
bool accumulates(const std::string& text) {
  static const std::regex pattern(R"(\w\s*[-+*]=|\b(\w+)\s*=[^=;]*\b\1\b)");
  return std::regex_search(text.substr(0, 500), pattern);
}

/// How well each line's code and text fit the suspect.
Scores score_lines(Session& session, CodeView& code, const Suspect& suspect,
                   const pin::Lines& lines, const Strings& mechanisms) {
  Scores scores;
  for (const pin::Line& line : lines) {
    int& score = scores[line];
    for (std::size_t i = 0; i < mechanisms.size() && score == 0; ++i) {
      if (code.evidence(mechanisms[i], suspect.loose(), suspect.strict(), {line})) {
        score = i == 0 ? 6 : 4;
      }
    }
    if (!code.differs(suspect.with, suspect.without, line)) continue;
    ++score;
    if (contains(mechanisms, "reassociation") &&
        accumulates(blamed_line(line, false, session.program().folder).text)) {
      ++score;
    }
  }
  return scores;
}

Scores score_sites(Session& session, CodeView& code, const Suspect& suspect,
                   const pin::Pinner& pinner) {
  Scores scores = score_lines(session, code, suspect, pinner.lines(), suspect.candidates);
  const auto& kinds = session.rules(session.a()).site_kinds;
  pin::Lines fitting;
  for (const pin::Site& site : pinner.sites()) {
    for (const std::string& mechanism : suspect.candidates) {
      const bool fits = kinds.contains(mechanism) &&
                        contains(kinds.at(mechanism), kind_name(site.kind)) &&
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

std::string proof_in(bool in_b) {
  return in_b ? "computing only this as A does, in a scratch copy built as B, gives A's output"
              : "computing only this as B does, in a scratch copy built as A, gives B's output";
}

class LineSearch {
 public:
  LineSearch(Session& session, CodeView& code, Mirrors& mirrors, Suspects& suspects)
      : session_(session), mirrors_(mirrors) {
    for (Suspect& suspect : suspects) {
      if (suspect.is_undefined() || suspect.settled) continue;
      open_.push_back({&suspect, score_sites(session, code, suspect, *mirrors.pinner())});
    }
  }

  bool run() {
    if (open_.empty()) return false;
    const bool in_b = open_.front().suspect->cause.in_b;
    if (open_.size() == 1 && complete_whole(in_b)) return true;
    for (const Open& open : open_) search_pair(open);
    if (open_.size() > 1) return complete_whole(in_b);
    return open_.front().suspect->lines.empty() && complete_whole(!in_b);
  }

 private:
  struct Open {
    Suspect* suspect;
    Scores scores;
  };

  /// In the two builds that differ in this suspect alone.
  void search_pair(const Open& open) {
    Suspect& suspect = *open.suspect;
    const auto lines =
        mirrors_.lines_to_pin(suspect.loose(), suspect.strict(), best_first(open.scores));
    if (!lines) return;
    suspect.lines = *lines;
    suspect.cause.line_proof =
        suspect.cause.in_b
            ? "computing only this as A does, in a scratch copy of A with the flags, undoes them"
            : "computing only this as with the flags, in a scratch copy of A, does what they do";
  }

  /// In A and B themselves: adds the lines that are needed beside those already found.
  bool complete_whole(bool in_b) {
    pin::Lines known;
    Scores best;
    for (const Open& open : open_) {
      known.insert(open.suspect->lines.begin(), open.suspect->lines.end());
      for (const auto& [line, score] : open.scores) best[line] = std::max(best[line], score);
    }
    for (const pin::Line& line : known) best.erase(line);
    const auto more =
        mirrors_.lines_to_pin(in_b ? session_.b() : session_.a(),
                              in_b ? session_.a() : session_.b(), best_first(best), known);
    if (!more) return false;
    for (const pin::Line& line : *more) {
      const auto claim = [&](const Open& open) {
        return std::pair(open.scores.at(line), open.suspect->lines.empty());
      };
      std::max_element(open_.begin(), open_.end(), [&](auto& one, auto& other) {
        return claim(one) < claim(other);
      })->suspect->lines.insert(line);
    }
    for (const Open& open : open_) {
      if (open.suspect->lines.empty()) continue;
      open.suspect->cause.line_proof =
          open_.size() == 1
              ? proof_in(in_b)
              : replace_all(proof_in(in_b), "this", "this and the other causes' lines");
    }
    return true;
  }

  Session& session_;
  Mirrors& mirrors_;
  std::vector<Open> open_;
};

/// The fewest sources whose objects, taken from the strict build, give its output.
std::set<fs::path> files_by_mixing(Session& session, const Suspect& suspect) {
  const program::Program& program = session.program();
  const auto loose_objects = session.built(suspect.loose()).objects;
  const auto strict_objects = session.built(suspect.strict()).objects;
  std::vector<std::size_t> differing;
  for (const std::size_t i : session.open_sources()) {
    if (loose_objects.at(i) != strict_objects.at(i)) differing.push_back(i);
  }
  const auto needed = minimal_items(differing, [&](const Subset& sources, const Subset*) {
    Recipe mixed = suspect.loose();
    for (const std::size_t source : sources) mixed.other_builds[source] = suspect.strict().build;
    return session.agree(mixed, suspect.strict());
  });
  std::set<fs::path> files;
  for (const std::size_t source : needed.value_or(Subset())) {
    files.insert(fs::canonical(program.sources[source].path()));
  }
  return files;
}

pin::Lines suspected_lines(Session& session, CodeView& code, const Suspect& suspect,
                           const std::set<fs::path>& files) {
  pin::Lines lines = code.lines_of(suspect.with);
  lines.merge(code.lines_of(suspect.without));
  // A header's line can be in any object.
  std::erase_if(lines, [&](const pin::Line& line) {
    return !files.empty() && program::language_of(line.file) && !files.contains(line.file);
  });
  const Scores scores = score_lines(session, code, suspect, lines, {suspect.cause.mechanism});
  pin::Lines best;
  for (const pin::Line& line : best_first(scores)) {
    const int least = best.empty() ? 1 : std::min(scores.at(*best.begin()), 6);
    if (scores.at(line) >= least && best.size() < most_suspected_lines) best.insert(line);
  }
  return best;
}

}  // namespace

bool confirm_lines(Session& session, CodeView& code, Mirrors& mirrors, Suspects& suspects) {
  if (mirrors.pinner() == nullptr) return false;
  const int steps = expected_tests(mirrors.pinner()->lines().size());
  session.begin_stage("finding the lines", static_cast<int>(suspects.size()) * (steps + 2));
  const bool restored = LineSearch(session, code, mirrors, suspects).run();
  for (Suspect& suspect : suspects) {
    if (!restored && suspect.lines.empty()) transplant_values(session, code, mirrors, suspect);
  }
  return restored;
}

void report_lines(Session& session, CodeView& code, Suspect& suspect) {
  const fs::path& folder = session.program().folder;
  const bool confirmed = !suspect.lines.empty();
  std::set<fs::path> files;
  for (const pin::Line& line : suspect.lines) files.insert(line.file);
  if (!confirmed) files = files_by_mixing(session, suspect);
  const pin::Lines lines =
      confirmed ? suspect.lines : suspected_lines(session, code, suspect, files);
  for (const fs::path& file : files) suspect.cause.files.push_back(shown_path(file, folder));
  for (const pin::Line& line : lines) {
    suspect.cause.lines.push_back(blamed_line(line, confirmed, folder));
  }
  if (lines.empty()) return;
  Cause& cause = suspect.cause;
  pin::Lines listed = suspect.listed_under;
  listed.insert(lines.begin(), lines.end());
  cause.instructions = code.instruction_diff(session.a(), suspect.with, listed);
  for (const code::Instruction& one : code.side(suspect.with, listed).instructions) {
    cause.view = std::max(cause.view, one.view);
  }
  cause.instructions_isolated = !suspect.trigger.empty() && cause.instructions.changed();
  if (!cause.instructions_isolated) {
    cause.instructions = code.instruction_diff(session.a(), session.b(), listed);
  }
}

}  // namespace fpmatrix::explain
