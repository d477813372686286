#include "driver/subject/program/comparison.hpp"

#include <cmath>
#include <deque>
#include <map>
#include <optional>

#include "driver/subject/program/fields.hpp"
#include "support/error.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::program {
namespace {

using Lines = Comparison::Lines;

struct Alignment {
  std::vector<std::optional<std::string_view>> partners;  ///< The match of each reference line.
  std::vector<std::string_view> extra;
};

/// Pairs the lines of two outputs, in order if their counts are equal. Otherwise it pairs the nth
/// lines of each shape, so that a longer log of iterations does not shift the lines after it.
Alignment align(const Lines& reference, const Lines& other) {
  Alignment alignment;
  if (reference.size() == other.size()) {
    for (const auto& line : other) alignment.partners.emplace_back(line.text);
    return alignment;
  }
  std::map<std::string, std::deque<std::size_t>> waiting;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    waiting[split_fields(reference[i].text).shape].push_back(i);
  }
  alignment.partners.resize(reference.size());
  for (const auto& line : other) {
    auto& queue = waiting[split_fields(line.text).shape];
    if (queue.empty()) {
      alignment.extra.push_back(line.text);
    } else {
      alignment.partners[queue.front()] = line.text;
      queue.pop_front();
    }
  }
  return alignment;
}

std::uint64_t digest_of(std::string_view text) {
  return StoredDigest().add(text).value();
}

void compare_line(OutputPlace place, std::string_view reference, std::string_view other,
                  double tolerance, Changes& changes) {
  if (reference == other) return;
  const Fields ours = split_fields(reference);
  const Fields theirs = split_fields(other);
  const bool comparable = ours.numbers.size() == theirs.numbers.size();
  if (!comparable && !theirs.numbers.empty()) {
    place.field = OutputPlace::unmatched_numbers;
    changes.push_back(
        {place, StoredDigest().add(Strings(theirs.numbers.begin(), theirs.numbers.end())).value()});
  }
  place.field = OutputPlace::text;
  if (ours.shape != theirs.shape) changes.push_back({place, digest_of(theirs.shape)});
  for (std::size_t i = 0; comparable && i < ours.numbers.size(); ++i) {
    place.field = static_cast<int>(i);
    if (!same_number(ours.numbers[i], theirs.numbers[i], tolerance)) {
      // All NaNs get the same digest, as they also compare equal.
      const bool nan = same_number(theirs.numbers[i], "nan", 0);
      changes.push_back({place, digest_of(nan ? "nan" : theirs.numbers[i]),
                         relative_difference(ours.numbers[i], theirs.numbers[i])
                             .value_or(Change::not_comparable)});
    }
  }
}

std::string field_text(std::string_view line, int field) {
  const Fields fields = split_fields(line);
  const bool is_number = field >= 0 && static_cast<std::size_t>(field) < fields.numbers.size();
  return std::string(is_number ? fields.numbers[field] : trim(line));
}

}  // namespace

Places places_of(const Changes& changes) {
  Places places;
  for (const Change& change : changes) places.insert(places.end(), change.place);
  return places;
}

Places disagreements(const Changes& one, const Changes& other) {
  Changes unshared;
  std::set_symmetric_difference(one.begin(), one.end(), other.begin(), other.end(),
                                std::back_inserter(unshared));
  return places_of(unshared);
}

Changes only_at(Changes changes, const Places& places) {
  std::erase_if(changes, [&](const Change& change) { return !places.contains(change.place); });
  return changes;
}

Changes except_at(Changes changes, const Places& places) {
  std::erase_if(changes, [&](const Change& change) { return places.contains(change.place); });
  return changes;
}

double distance_at(const OutputPlace& place, const Changes& one, const Changes& other) {
  const auto relative = [&](const Changes& changes) {
    const auto found = std::partition_point(
        changes.begin(), changes.end(), [&](const Change& change) { return change.place < place; });
    return found != changes.end() && found->place == place ? found->relative : 0;
  };
  return std::fabs(relative(one) - relative(other));
}

Changes worst_first(Changes changes) {
  const auto is_number = [](const Change& change) {
    return change.relative != Change::not_comparable;
  };
  auto rest = changes.begin();
  if (rest != changes.end() && rest->place == OutputPlace{}) ++rest;
  const auto others = std::stable_partition(rest, changes.end(), is_number);
  std::stable_sort(rest, others, [](const Change& one, const Change& other) {
    return std::fabs(one.relative) > std::fabs(other.relative);
  });
  if (rest != others && others != changes.end()) std::rotate(rest + 1, others, others + 1);
  return changes;
}

std::vector<UserPattern> ignore_patterns(const ComparisonOptions& comparison_options) {
  std::vector<UserPattern> patterns;
  for (const std::string& pattern : comparison_options.ignore) {
    try {
      patterns.emplace_back(pattern);
    } catch (const Error& error) {
      throw Error("--ignore {}", error.what());
    }
  }
  return patterns;
}

Comparison::Comparison(Run reference, const Strings& output_files,
                       const ComparisonOptions& comparison_options)
    : reference_(std::make_shared<Run>(std::move(reference))),
      names_{"stdout"},
      ignore_(ignore_patterns(comparison_options)),
      tolerance_(comparison_options.tolerance) {
  append(names_, output_files);
  for (const std::string& stream : reference_->streams) lines_.push_back(kept_lines(stream));
}

bool Comparison::is_ignored(std::string_view line) const {
  return std::any_of(ignore_.begin(), ignore_.end(),
                     [&](const UserPattern& pattern) { return pattern.is_found_in(line); });
}

Lines Comparison::kept_lines(const std::string& text) const {
  Lines lines;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!is_ignored(line)) lines.push_back({number, line});
  }
  return lines;
}

Changes Comparison::next_line_changes(std::string_view line, std::size_t& index) const {
  if (is_ignored(line)) return {};
  if (index == lines_[0].size()) return {{{0, 0, OutputPlace::line_count}}};
  const Line& ours = lines_[0][index++];
  Changes changes;
  compare_line({0, ours.number, OutputPlace::text}, ours.text, line, tolerance_, changes);
  return changes;
}

Changes Comparison::changes(const Run& run) const {
  Changes changes;
  if (run.stopped_early) {
    std::size_t index = 0;
    for (const std::string_view line : split_lines(run.streams[0])) {
      append(changes, next_line_changes(line, index));
    }
    std::sort(changes.begin(), changes.end());
    return changes;
  }
  // Two unfinished runs end alike, because chance decides which limit stops an endless run.
  if (run.ending != reference_->ending && (run.finished || reference_->finished)) {
    changes.push_back({{}, digest_of(run.finished ? run.ending : "")});
  }
  for (std::size_t index = 0; run.finished && index < lines_.size(); ++index) {
    if (run.streams[index] == reference_->streams[index]) continue;
    const int stream = static_cast<int>(index);
    const Lines& ours = lines_[index];
    const Lines theirs = kept_lines(run.streams[index]);
    const Alignment alignment = align(ours, theirs);
    if (!alignment.extra.empty()) {
      StoredDigest extra;
      for (const std::string_view line : alignment.extra) extra.add(line);
      changes.push_back({{stream, 0, OutputPlace::extra_lines}, extra.value()});
    }
    if (ours.size() != theirs.size()) {
      changes.push_back({{stream, 0, OutputPlace::line_count}, theirs.size()});
    }
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const OutputPlace place{stream, ours[i].number, OutputPlace::text};
      if (const auto partner = alignment.partners[i]) {
        compare_line(place, ours[i].text, *partner, tolerance_, changes);
      } else {
        changes.push_back({place, 0});
      }
    }
  }
  return changes;
}

std::vector<OutputDifference> Comparison::describe(const Run& run, const Places& places) const {
  std::vector<OutputDifference> differences;
  if (places.contains({}))
    differences.push_back({{}, "exit status", reference_->ending, run.ending});
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Lines& ours = lines_[index];
    const Lines theirs = kept_lines(run.streams[index]);
    const Alignment alignment = align(ours, theirs);
    for (const OutputPlace& place : places) {
      if (place.stream != static_cast<int>(index)) continue;
      if (place.field == OutputPlace::unmatched_numbers &&
          places.contains({place.stream, place.line, OutputPlace::text}))
        continue;
      OutputDifference& difference =
          differences.emplace_back(OutputDifference{place, names_[index]});
      if (place.field == OutputPlace::line_count) {
        difference.reference = counted(ours.size(), "line");
        difference.other = counted(theirs.size(), "line");
      } else if (place.field == OutputPlace::extra_lines) {
        difference.other = alignment.extra.empty() ? "" : trim(alignment.extra.front());
      } else {
        const auto line = std::partition_point(
            ours.begin(), ours.end(), [&](const Line& kept) { return kept.number < place.line; });
        difference.reference_line = line->text;
        difference.other_line = alignment.partners[line - ours.begin()].value_or("");
        difference.reference = field_text(difference.reference_line, place.field);
        difference.other = field_text(difference.other_line, place.field);
        if (place.field < 0) continue;
        if (const auto relative = relative_difference(difference.reference, difference.other)) {
          difference.relative = std::fabs(*relative);
        }
      }
    }
  }
  return differences;
}

}  // namespace fpmatrix::program
