#include "driver/attribute/program/reductions.hpp"

#include <regex>

#include "driver/attribute/lines/line_edits.hpp"
#include "driver/attribute/runs/parallel_causes.hpp"
#include "driver/experiment/program/own_flags.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::explain {
namespace {

struct Reduction {
  pin::Line place;
  std::vector<pin::Line> directives;  ///< Its own lines, and those of the region that it is in.
  bool in_threads = false;            ///< True for threads, and false for vector lanes.
};

bool uses_openmp(const ProgramExperiments& experiments, const Recipe& recipe) {
  const Strings flags = in_force(recipe, experiments.program()).flags;
  return std::any_of(flags.begin(), flags.end(),
                     [](auto& flag) { return has_text(flag, "-fopenmp"); });
}

void add_reductions(const fs::path& file, std::vector<Reduction>& found) {
  static const std::regex directive(R"(^\s*(#\s*pragma\s+omp|[!c*]\$omp)\b)", std::regex::icase);
  const Strings lines = lines_of_file(file);
  std::vector<pin::Line> region;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!std::regex_search(lines[i].substr(0, 200), directive)) continue;
    std::vector<pin::Line> own{{file, static_cast<int>(i + 1)}};
    std::string text = lines[i];
    while (trim(lines[i]).ends_with('\\') && i + 1 < lines.size()) {
      text += lines[++i];
      own.push_back({file, static_cast<int>(i + 1)});
    }
    text = lower_case(text);
    const bool opens_region = has_text(text, "parallel");
    if (opens_region) region = own;
    if (!has_text(text, "reduction") || has_text(text, "declare")) continue;
    Reduction reduction{own.front(), own, opens_region || !has_text(text, "omp simd")};
    if (reduction.in_threads && !opens_region) append(reduction.directives, region);
    found.push_back(reduction);
  }
}

std::vector<Reduction> reductions_in(CodeView& code, const Recipe& recipe) {
  std::set<fs::path> files;
  for (const pin::Line& line : code.lines_of(recipe)) files.insert(line.file);
  std::vector<Reduction> found;
  for (const fs::path& file : files) add_reductions(file, found);
  return found;
}

pin::Patch without_directives(const std::vector<Reduction>& reductions, const fs::path& folder) {
  std::map<pin::Line, std::string> blanks;
  for (const Reduction& reduction : reductions) {
    for (const pin::Line& line : reduction.directives) blanks[line] = "";
  }
  return replacing(blanks, "add the terms one after another", folder);
}

}  // namespace

void try_serial_reductions(ProgramExperiments& experiments, CodeView& code,
                           EditedSources& edited_sources, Suspect& suspect) {
  const bool in_b = uses_openmp(experiments, suspect.with);
  if (suspect.has_switch() || suspect.is_undefined() ||
      !(in_b || uses_openmp(experiments, suspect.without)))
    return;
  std::vector<Reduction> all = reductions_in(code, in_b ? suspect.with : suspect.without);
  std::erase_if(all, [](auto& one) {
    return program::language_of(one.place.file) == program::Language::fortran;
  });
  if (all.empty() || edited_sources.pinner() == nullptr) return;
  const fs::path& folder = experiments.program().folder;
  const auto needed = minimal_items(all, [&](const std::vector<Reduction>& some, const auto*) {
    const pin::Patch patch = without_directives(some, folder);
    return experiments.agree(edited_sources.patched(suspect.with, patch),
                             edited_sources.patched(suspect.without, patch), &suspect.moved);
  });
  if (!needed) return;
  const bool in_threads = needed->front().in_threads;
  // One thread also hides a race, and terms that depend on the thread that computes them.
  if (in_threads &&
      find_order_of_sums(
          {experiments, code, edited_sources, {suspect.without, suspect.with}, suspect.moved})
          .is_refuted)
    return;
  for (const Reduction& reduction : *needed) suspect.lines.insert(reduction.place);
  Cause& cause = suspect.cause;
  cause.mechanism = in_threads ? "summation-order" : "reassociation";
  cause.in_b = in_b;
  cause.confirmed = true;
  cause.evidence = fmt::format("an OpenMP reduction gives each {} a share of the terms",
                               in_threads ? "thread" : "vector lane");
  cause.line_proof = "without only this directive, in a scratch copy, the difference is gone";
  suspect.settled = true;
}

Strings notes_on_reductions(ProgramExperiments& experiments, CodeView& code) {
  if (!uses_openmp(experiments, experiments.a()) && !uses_openmp(experiments, experiments.b()))
    return {};
  Strings places;
  for (const Reduction& reduction : reductions_in(code, experiments.b())) {
    const auto& [file, line] = reduction.place;
    if (reduction.in_threads && places.size() < 3) {
      places.push_back(fmt::format("{}:{}", shown_path(file, experiments.program().folder), line));
    }
  }
  if (places.empty()) return {};
  return {fmt::format(
      "OpenMP may combine threads' shares in any order, as at {}; run with OMP_NUM_THREADS=1 to "
      "rule that out",
      join(places, ", "))};
}

}  // namespace fpmatrix::explain
