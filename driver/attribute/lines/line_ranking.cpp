#include "driver/attribute/lines/line_ranking.hpp"

namespace fpmatrix::explain {
namespace {

Subset items_of(const attribute::Movers& movers) {
  Subset items;
  for (const attribute::Mover& mover : movers.found) items.push_back(mover.item);
  return items;
}

}  // namespace

std::vector<Subset> parts_of(const Candidates& candidates) {
  std::vector<Subset> groups;
  groups.reserve(candidates.size());
  for (const Candidate& candidate : candidates) groups.push_back(candidate.parts);
  return groups;
}

Ranking::Ranking(ProgramExperiments& experiments, Suspect& suspect, PartialAnswer& proved)
    : experiments_(experiments), suspect_(suspect), proved_(proved) {}

void Ranking::begin(const PartSearch& search) {
  suspect_.is_ranked = true;
  const Outputs worst = experiments_.describe(experiments_.b(), {search.worst()});
  has_distances_ = !worst.first.empty() && worst.first.front().relative;
  if (has_distances_) suspect_.cause.ranked_by = worst.first.front();
}

void Ranking::add_function(const Candidate& function) {
  suspect_.cause.functions.push_back(
      {function.function, shown_path(function.line.file, experiments_.program().folder)});
}

void Ranking::add_line(const Candidate& line, std::optional<double> effect,
                       std::size_t outputs_moved) {
  if (line.line.line == 0) {
    return suspect_.cause.notes.push_back(
        fmt::format("an instruction in {} takes part too, but has no line", line.function));
  }
  if (!suspect_.lines.insert(line.line).second) return;
  BlamedLine blamed = blamed_line(line.line, true, experiments_.program().folder);
  blamed.function = line.function;
  blamed.effect = has_distances_ ? effect : std::nullopt;
  blamed.outputs_moved = outputs_moved;
  std::vector<BlamedLine>& lines = suspect_.cause.lines;
  const auto goes_before = [](const BlamedLine& one, const BlamedLine& other) {
    return std::tie(other.effect, other.outputs_moved, one.file, one.line) <
           std::tie(one.effect, one.outputs_moved, other.file, other.line);
  };
  lines.insert(std::upper_bound(lines.begin(), lines.end(), blamed, goes_before), blamed);
}

Subset Ranking::rank_functions(PartSearch& search, const Candidates& functions) {
  experiments_.progress().begin_stage("ranking the functions");
  begin(search);
  const attribute::Movers movers =
      search.movers(parts_of(functions), true, [&](const attribute::Movers& so_far) {
        suspect_.cause.functions.clear();
        for (const auto& [item, distance] : so_far.found) {
          add_function(functions[item]);
          if (has_distances_) suspect_.cause.functions.back().effect = distance;
        }
        proved_.update_places(suspect_);
        return true;
      });
  return items_of(movers);
}

Subset Ranking::rank_lines(PartSearch& search, const Candidates& lines, const SearchLimit& limit) {
  experiments_.progress().begin_stage("ranking the lines", true);
  begin(search);
  const std::size_t untried_before = suspect_.cause.untried_lines;
  const attribute::Movers movers =
      search.movers(parts_of(lines), true, [&](const attribute::Movers& so_far) {
        const bool had_none = suspect_.lines.empty();
        for (const auto& [item, distance] : so_far.found) {
          add_line(lines[item], distance, search.outputs_moved(lines[item].parts));
        }
        suspect_.cause.untried_lines = untried_before + so_far.untried.size();
        had_none ? proved_.announce_lines(suspect_) : proved_.update_places(suspect_);
        return so_far.found.empty() || !limit.is_spent();
      });
  return items_of(movers);
}

}  // namespace fpmatrix::explain
