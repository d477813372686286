#include "driver/attribute/lines/line_search.hpp"

#include "driver/attribute/lines/interventions.hpp"
#include "driver/attribute/lines/line_scores.hpp"
#include "driver/attribute/lines/narrowing.hpp"

namespace fpmatrix::explain {
namespace {

constexpr std::size_t most_suspected_lines = 5;

std::set<fs::path> paths_of(const ProgramExperiments& experiments, const Subset& sources) {
  std::set<fs::path> files;
  for (const std::size_t i : sources)
    files.insert(fs::canonical(experiments.program().sources[i].path()));
  return files;
}

/// Removes every item whose key an earlier item has.
template <class Item, class Key>
void drop_repeats(std::vector<Item>& items, const Key& key_of) {
  std::set<decltype(key_of(items.front()))> seen;
  std::erase_if(items, [&](const Item& item) { return !seen.insert(key_of(item)).second; });
}

/// Adds the function and file of each confirmed line to the cause, and removes duplicates.
void complete_places(Cause& cause) {
  drop_repeats(cause.lines, [](const BlamedLine& one) { return std::pair(one.file, one.line); });
  std::set<std::string> functions;
  for (const BlamedFunction& function : cause.functions) functions.insert(function.name);
  for (const BlamedLine& line : cause.lines) {
    if (!line.confirmed) continue;
    cause.files.push_back(line.file);
    if (!line.function.empty() && functions.insert(line.function).second) {
      cause.functions.push_back({line.function, line.file});
    }
  }
  drop_repeats(cause.functions, [](auto& one) { return std::pair(one.file, one.name); });
  drop_repeats(cause.notes, [](const std::string& note) { return note; });
  drop_repeats(cause.files, [](const std::string& file) { return file; });
}

pin::Lines suspected_lines(ProgramExperiments& experiments, CodeView& code, const Suspect& suspect,
                           const std::set<fs::path>& files) {
  pin::Lines lines = code.lines_of(suspect.with);
  lines.merge(code.lines_of(suspect.without));
  // A header's line can be in any object.
  std::erase_if(lines, [&](const pin::Line& line) {
    return !files.empty() && program::language_of(line.file) && !files.contains(line.file);
  });
  const Scores scores = score_lines(experiments, code, suspect, lines, {suspect.cause.mechanism});
  pin::Lines best;
  for (const pin::Line& line : best_first(scores)) {
    const int least = best.empty() ? 1 : std::min(scores.at(*best.begin()), 6);
    if (scores.at(line) >= least && best.size() < most_suspected_lines) best.insert(line);
  }
  return best;
}

}  // namespace

bool confirm_lines(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                   Suspects& suspects, PartialAnswer& proved) {
  edited_sources.fortran().pin_comparisons(
      std::any_of(suspects.begin(), suspects.end(), [](auto& one) {
        return contains(one.candidates, "finite-math") ||
               contains(one.candidates, "excess-precision");
      }));
  for (const Suspect& suspect : suspects) {
    if (suspect.cause.mechanism == "rounding-mode" && edited_sources.pinner() != nullptr)
      edited_sources.pinner()->pin_literals();
  }
  const LineSearch search{experiments, code, edited_sources, proved};
  bool restored = false;
  for (Intervention* intervention : interventions) {
    restored = intervention(search, suspects, restored);
    for (const Suspect& suspect : suspects) {
      if (suspect.is_open() && !suspect.lines.empty()) proved.announce_lines(suspect);
    }
  }
  return restored;
}

void report_lines(ProgramExperiments& experiments, CodeView& code, Suspect& suspect) {
  const fs::path& folder = experiments.program().folder;
  const bool confirmed = !suspect.lines.empty();
  pin::Lines lines = suspect.lines;
  if (!confirmed) {
    suspect.cause.line_proof.clear();
    const Subset sources =
        sources_to_exchange(experiments, suspect.loose(), suspect.strict()).value_or(Subset());
    suspect.cause.files = shown_paths(experiments, sources);
    lines = suspected_lines(experiments, code, suspect, paths_of(experiments, sources));
  }
  std::set<std::pair<std::string, int>> ranked;
  for (const BlamedLine& line : suspect.cause.lines) ranked.emplace(line.file, line.line);
  for (const pin::Line& line : lines) {
    if (ranked.contains({shown_path(line.file, folder), line.line})) continue;
    suspect.cause.lines.push_back(blamed_line(line, confirmed, folder));
  }
  // The switches of a mechanism that was tried and ruled out are of no interest.
  std::erase_if(suspect.cause.notes, [&](const std::string& note) {
    return confirmed && note.starts_with("switching every") &&
           !has_text(note, suspect.cause.mechanism);
  });
  complete_places(suspect.cause);
  if (lines.empty()) return;
  Cause& cause = suspect.cause;
  pin::Lines listed = suspect.listed_under;
  listed.insert(lines.begin(), lines.end());
  cause.instructions = code.instruction_diff(experiments.a(), suspect.with, listed);
  for (const code::Instruction& one : code.side(suspect.with, listed).instructions) {
    if (code::is_host(cause.view)) cause.view = one.view;
  }
  cause.instructions_isolated = !suspect.trigger.empty() && cause.instructions.changed();
  if (!cause.instructions_isolated) {
    cause.instructions = code.instruction_diff(experiments.a(), experiments.b(), listed);
  }
}

}  // namespace fpmatrix::explain
