#include "driver/attribute/program/splitting.hpp"

#include "driver/attribute/flags/flag_choices.hpp"

namespace fpmatrix::explain {
namespace {

/// Pinning a line undoes every mechanism on it. If undoing the named one leaves a difference, this
/// moves the lines on which another acts to a suspect of their own.
void split_pinned_lines(ProgramExperiments& experiments, CodeView& code, Suspect& suspect,
                        Suspects& others) {
  const auto undone = [&](const Recipe& recipe, const std::string& mechanism) {
    return experiments.edit(recipe, narrowest_undoing(experiments, recipe, mechanism,
                                                      code.calls(suspect.strict(), suspect.lines)));
  };
  const auto is_cured = [&](const Recipe& recipe) {
    return experiments.agree(recipe, suspect.strict(), &suspect.moved);
  };
  // One flag that permits one mechanism cannot start two.
  if (suspect.lines.size() < 2 || (suspect.trigger.size() == 1 && suspect.candidates.size() == 1))
    return;
  const Recipe without_first = undone(suspect.loose(), suspect.cause.mechanism);
  if (!experiments.built(without_first).ok() || is_cured(without_first)) return;
  for (const std::string& mechanism : allowed_mechanisms(experiments, without_first)) {
    pin::Lines theirs = suspect.lines;
    std::erase_if(theirs, [&](const pin::Line& line) {
      return !evidence_in(code, mechanism, without_first, suspect.strict(), {line}) ||
             code.differs(suspect.loose(), without_first, line);
    });
    if (mechanism == suspect.cause.mechanism || theirs.empty() || theirs == suspect.lines ||
        !is_cured(undone(without_first, mechanism))) {
      continue;
    }
    Suspect& other = others.emplace_back(suspect);
    other.cause.mechanism = mechanism;
    other.cause.evidence =
        *evidence_in(code, mechanism, without_first, suspect.strict(), {*theirs.begin()});
    other.lines = theirs;
    std::erase_if(suspect.lines, [&](const pin::Line& line) { return theirs.contains(line); });
    for (Suspect* one : {&suspect, &other})
      one->cause.line_proof =
          "computing only this and the other causes' lines strictly, in a scratch copy, removes "
          "the difference";
    return;
  }
}

}  // namespace

void split_by_evidence(ProgramExperiments& experiments, CodeView& code, Suspects& suspects) {
  Suspects others;
  for (Suspect& suspect : suspects) {
    if (suspect.settled || suspect.is_named || !suspect.cause.confirmed) continue;
    if (!suspect.is_ranked) {
      split_pinned_lines(experiments, code, suspect, others);
      continue;
    }
    const auto shows = [&](const std::string& mechanism, const pin::Line& line) {
      return evidence_in(code, mechanism, suspect.loose(), suspect.strict(), {line}).has_value();
    };
    for (const std::string& mechanism : suspect.candidates) {
      pin::Lines theirs = suspect.lines;
      std::erase_if(theirs, [&](const pin::Line& line) {
        return shows(suspect.cause.mechanism, line) || !shows(mechanism, line);
      });
      if (theirs.empty() || theirs == suspect.lines) continue;
      Suspect& other = others.emplace_back(suspect);
      other.cause.mechanism = mechanism;
      other.cause.evidence =
          evidence_in(code, mechanism, suspect.loose(), suspect.strict(), theirs).value_or("");
      // If a suspect with that mechanism exists, take its outputs, so that the two are merged
      // later.
      for (const Suspect& known : suspects) {
        if (known.cause.mechanism == mechanism) other.moved = known.moved;
      }
      pin::Lines ours = suspect.lines;
      std::erase_if(ours, [&](const pin::Line& line) { return theirs.contains(line); });
      keep_lines(other, theirs, experiments.program().folder);
      keep_lines(suspect, ours, experiments.program().folder);
    }
  }
  append(suspects, others);
}

void merge_alike(Suspects& suspects) {
  Suspects distinct;
  for (Suspect& suspect : suspects) {
    const auto alike = std::find_if(distinct.begin(), distinct.end(), [&](const Suspect& earlier) {
      return earlier.cause.mechanism == suspect.cause.mechanism &&
             std::any_of(
                 suspect.moved.begin(), suspect.moved.end(),
                 [&](const program::OutputPlace& place) { return earlier.moved.contains(place); });
    });
    if (alike == distinct.end()) {
      distinct.push_back(std::move(suspect));
      continue;
    }
    if (suspect.cause.confirmed && !alike->cause.confirmed) std::swap(suspect, *alike);
    if (alike->lines.empty()) alike->cause.line_proof = suspect.cause.line_proof;
    alike->moved.merge(suspect.moved);
    // Effects that were measured in another pair of builds are not comparable.
    for (BlamedLine line : suspect.cause.lines) {
      line.effect.reset();
      const auto is_it = [&](const BlamedLine& known) {
        return known.file == line.file && known.line == line.line;
      };
      if (std::none_of(alike->cause.lines.begin(), alike->cause.lines.end(), is_it))
        alike->cause.lines.push_back(line);
    }
    for (BlamedFunction function : suspect.cause.functions) {
      function.effect.reset();
      alike->cause.functions.push_back(function);
    }
    for (const std::string& file : suspect.cause.files) {
      if (!contains(alike->cause.files, file)) alike->cause.files.push_back(file);
    }
    alike->cause.untried_lines += suspect.cause.untried_lines;
    alike->lines.merge(suspect.lines);
    alike->listed_under.merge(suspect.listed_under);
  }
  suspects = std::move(distinct);
}

}  // namespace fpmatrix::explain
