#include "driver/attribute/lines/switch_search.hpp"

#include "driver/attribute/lines/line_ranking.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using assembly::SwitchKind;

/// With fewer lines than this, searching their functions first would only add runs.
constexpr std::size_t fewest_lines_for_functions = 9;
constexpr int least_runs_for_lines = 80;
constexpr double rounds_for_lines = 2;

class SwitchSearch {
 public:
  SwitchSearch(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
               const BuildPair& pair, Suspect& suspect, PartialAnswer& proved)
      : experiments_(experiments),
        code_(code),
        edited_sources_(edited_sources),
        pair_(pair),
        suspect_(suspect),
        proved_(proved) {}

  /// Returns true if it confirms some lines. Throws Error if the switched build cannot be made.
  bool run(const std::string& name, SwitchKind mechanism, const std::string& evidence) {
    if (!make_build(mechanism)) return false;
    experiments_.progress().begin_stage("checking the switches");
    const Changes strict = *experiments_.changes(pair_.strict);
    const Changes loose = *experiments_.changes(pair_.loose);
    const auto checks = experiments_.try_all(
        {build_.all_off, build_.mixtures({all_parts(build_.sites.size())})[0]});
    const bool is_exact = checks[0].changes == strict;
    // The steps that refine an estimate remain when the estimate is made exact.
    const bool can_point =
        mechanism == SwitchKind::estimate && checks[0].changes && checks[0].changes != loose;
    if (checks[1].changes != loose || !(is_exact || can_point)) {
      suspect_.cause.notes.push_back(
          fmt::format("switching every instruction of {} {}, so lines were sought by pinning", name,
                      checks[1].changes != loose ? "on did not reproduce the difference"
                                                 : "off did not remove the difference"));
      return false;
    }
    if (build_.marks) take_marks();
    PartSearch search(experiments_, *checks[0].changes, loose, build_.mixtures);
    suspect_.settled = is_exact;
    Cause& cause = suspect_.cause;
    cause.mechanism = name;
    cause.evidence = evidence;
    cause.confirmed = true;
    cause.line_proof =
        "switching these instructions off ends the difference, and each line brings some back";
    find_lines(search, mechanism, loose);
    if (!suspect_.lines.empty() && mechanism == SwitchKind::vector_call) {
      cause.evidence =
          evidence_in(code_, name, pair_.loose, pair_.strict, suspect_.lines).value_or(evidence);
    }
    return !suspect_.lines.empty() && (is_exact || confirm_by_pinning());
  }

  [[nodiscard]] bool blames_library() const {
    return std::any_of(build_.sites.begin(), build_.sites.end(), [&](const SwitchSite& site) {
      return !site.is_users && suspect_.lines.contains(site.line);
    });
  }

 private:
  bool make_build(SwitchKind mechanism) {
    experiments_.progress().begin_stage("giving each instruction a switch");
    Subset on_host = pair_.sources;
    std::erase_if(on_host, [&](std::size_t i) {
      return pair_.loose.build.compiler.architecture == Architecture::x86 &&
             !takes_switches(experiments_, pair_.loose, i);
    });
    Subset on_device = pair_.sources;
    std::erase_if(on_device, [&](std::size_t i) {
      return !experiments_.has_device_code(pair_.loose, i) ||
             !experiments_.has_device_code(pair_.strict, i);
    });
    if (!on_device.empty()) {
      build_ =
          switch_device_code(experiments_, code_, pair_.loose, pair_.strict, on_device, mechanism);
    } else if (!on_host.empty()) {
      build_ = switch_host_code(experiments_, code_, pair_.loose, pair_.strict, on_host, mechanism);
    } else {
      build_.notes.emplace_back("only 64-bit code that gcc or clang compiles can be switched");
    }
    append(suspect_.cause.notes, build_.notes);
    return !build_.sites.empty();
  }

  /// Reads the marks, and adds them to the cache key of each run. Another input can give the same
  /// outputs through other lines, and the marks then differ.
  void take_marks() {
    marks_ = build_.marks();
    Digest marked;
    for (const std::uint32_t mark : marks_) marked.add(mark == 0 ? "0" : "1");
    build_.mixtures = [plain = build_.mixtures, key = marked.hex()](const auto& sets) {
      std::vector<Trial> trials = plain(sets);
      for (Trial& trial : trials) trial.environment["FPMATRIX_MARKS"] = key;
      return trials;
    };
  }

  /// Groups the sites by line or by function, in the order in which they first appear.
  [[nodiscard]] Candidates grouped(const Subset& sites, bool by_line) const {
    Candidates groups;
    std::map<std::pair<pin::Line, std::string>, std::size_t> places;
    for (const std::size_t index : sites) {
      const SwitchSite& site = build_.sites[index];
      const auto key = by_line ? std::pair(site.line, std::string())
                               : std::pair(pin::Line{site.line.file}, site.function);
      const auto [place, fresh] = places.try_emplace(key, groups.size());
      if (fresh) groups.push_back({site.line, site.function});
      groups[place->second].parts.push_back(index);
    }
    return groups;
  }

  void find_lines(PartSearch& search, SwitchKind mechanism, const Changes& loose) {
    Subset sites = all_parts(build_.sites.size());
    std::erase_if(sites, [&](std::size_t site) { return !marks_.empty() && marks_[site] == 0; });
    Ranking ranking(experiments_, suspect_, proved_);
    if (grouped(sites, true).size() >= fewest_lines_for_functions) {
      sites = sites_in_ranked_functions(search, ranking, sites);
    }
    const Candidates lines = grouped(sites, true);
    const SearchLimit limit(experiments_, least_runs_for_lines, rounds_for_lines);
    const Subset found = ranking.rank_lines(search, lines, limit);
    if (suspect_.cause.untried_lines > 0) return;
    if (mechanism == SwitchKind::flush && keep_first_flushes(search, select(lines, found), loose)) {
      return;
    }
    experiments_.progress().begin_stage("checking that no line is missing");
    const auto more = search.also_needed(parts_of(lines), found, found.empty() ? nullptr : &limit);
    for (const Candidate& line : select(lines, more.value_or(Subset()))) ranking.add_line(line);
    if (!more)
      suspect_.cause.notes.emplace_back("further lines move the output, but only together");
  }

  Subset sites_in_ranked_functions(PartSearch& search, Ranking& ranking, const Subset& sites) {
    const Candidates functions = grouped(sites, false);
    if (functions.size() == 1) return sites;
    Subset found = ranking.rank_functions(search, functions);
    proved_.announce_functions(suspect_);
    for (const std::size_t more :
         search.also_needed(parts_of(functions), found).value_or(Subset())) {
      ranking.add_function(functions[more]);
      found.push_back(more);
    }
    Subset kept;
    for (const Candidate& function : select(functions, found)) append(kept, function.parts);
    return kept;
  }

  /// Keeps only the earliest lines that together give the loose output. Once a line has flushed a
  /// subnormal, the later lines that would have read it see none. Returns false if no lines give
  /// that output.
  bool keep_first_flushes(PartSearch& search, Candidates lines, const Changes& loose) {
    const auto first_met = [&](const Candidate& line) {
      if (marks_.empty()) return static_cast<std::uint32_t>(line.parts.front());
      const auto marks = select(marks_, line.parts);
      return *std::min_element(marks.begin(), marks.end());
    };
    std::sort(lines.begin(), lines.end(),
              [&](auto& one, auto& other) { return first_met(one) < first_met(other); });
    const auto enough = minimal_items(lines, [&](const Candidates& some, const auto*) {
      Subset sites;
      for (const Candidate& line : some) append(sites, line.parts);
      return search.changes(sites) == loose;
    });
    if (!enough) return false;
    pin::Lines kept;
    for (const Candidate& line : *enough) {
      if (suspect_.lines.contains(line.line)) kept.insert(line.line);
    }
    keep_lines(suspect_, kept, experiments_.program().folder);
    return true;
  }

  bool confirm_by_pinning() {
    experiments_.progress().begin_stage("pinning the lines");
    suspect_.settled =
        edited_sources_.lines_to_pin(pair_.loose, pair_.strict, {}, suspect_.lines).has_value();
    suspect_.cause.line_proof =
        "making a line's estimates exact moves the output, and with only these lines pinned the "
        "difference is gone";
    return suspect_.settled;
  }

  ProgramExperiments& experiments_;
  CodeView& code_;
  EditedSources& edited_sources_;
  const BuildPair& pair_;
  Suspect& suspect_;
  PartialAnswer& proved_;
  SwitchedBuild build_;
  std::vector<std::uint32_t> marks_;
};

}  // namespace

bool search_by_switches(ProgramExperiments& experiments, CodeView& code,
                        EditedSources& edited_sources, const BuildPair& pair, Suspect& suspect,
                        PartialAnswer& proved) {
  for (const std::string& name : suspect.candidates) {
    const auto mechanism = assembly::switch_kind_of(name);
    const auto evidence =
        mechanism ? evidence_in(code, name, pair.loose, pair.strict) : std::nullopt;
    if (!evidence) continue;
    Suspect attempt = suspect;
    try {
      SwitchSearch search(experiments, code, edited_sources, pair, attempt, proved);
      // In a small program, pinning can afford to find the user's line that calls the library.
      if (search.run(name, *mechanism, *evidence) &&
          (code.is_large() || !search.blames_library())) {
        suspect = attempt;
        return true;
      }
    } catch (const Error& error) {
      attempt.cause.notes.push_back(
          fmt::format("switches could not be built, so lines were sought by pinning: {}",
                      first_error(error.what())));
    }
    suspect.cause.notes = attempt.cause.notes;
    proved.update_places(suspect);
  }
  return false;
}

}  // namespace fpmatrix::explain
