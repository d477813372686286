#include "driver/subject/program/comparison.hpp"

#include <array>
#include <climits>
#include <cmath>
#include <optional>

#include "driver/numerics/logs/line_pairs.hpp"
#include "driver/numerics/variables/listing.hpp"
#include "driver/subject/program/fields.hpp"
#include "driver/subject/program/large_variables.hpp"
#include "support/error.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::program {
namespace {

using Lines = Comparison::Lines;

struct Alignment {
  std::vector<std::optional<std::string_view>> partners;  ///< The match of each reference line.
  std::vector<std::string_view> extra;
};

/// Gives each line with its index in place of its number.
logs::NextLine each_of(const Lines& lines) {
  return [&lines, next = std::size_t{0}]() mutable -> std::optional<logs::NumberedLine> {
    if (next == lines.size()) return std::nullopt;
    const std::size_t index = next++;
    return logs::NumberedLine{index, lines[index].text};
  };
}

Alignment align(const Lines& reference, const Lines& other) {
  Alignment alignment;
  alignment.partners.resize(reference.size());
  logs::pair_lines(each_of(reference), each_of(other), reference.size() == other.size(),
                   [&](const logs::NumberedLine* ours, const logs::NumberedLine* theirs) {
                     if (ours == nullptr) {
                       alignment.extra.push_back(theirs->text);
                     } else if (theirs != nullptr) {
                       alignment.partners[ours->number] = theirs->text;
                     }
                   });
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
  if (ours.shape != theirs.shape) {
    // A date's words change apart from the rest, so that masking them hides nothing else.
    const std::string plain = without_date_words(theirs.shape);
    if (plain != without_date_words(ours.shape)) {
      changes.push_back({place, digest_of(plain)});
    } else {
      const Change change{{place.stream, place.line, OutputPlace::date_words},
                          digest_of(theirs.shape)};
      changes.insert(std::upper_bound(changes.begin(), changes.end(), change), change);
    }
  }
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

/// Returns the output that a field stands for, and its line. A long line is cut down.
std::pair<std::string, std::string> quoted_field(std::string_view line, const Fields& fields,
                                                 int field) {
  constexpr std::size_t longest = 2000;
  const bool is_number = field >= 0 && static_cast<std::size_t>(field) < fields.numbers.size();
  const std::string_view text = is_number ? fields.numbers[field] : trim(line);
  const std::size_t start = is_number && line.size() > longest ? text.data() - line.data() : 0;
  return {std::string(text.substr(0, longest)),
          std::string(line.substr(start - std::min(start, longest / 2), longest))};
}

/// Adds the variable, index and ULPs to a difference in the listing of a binary file. For a
/// variable that is listed as a digest, `large` has its worst number.
void name_element(const std::optional<compare::Part>& large, OutputDifference& difference) {
  if (large && !large->worst.empty()) {
    const compare::DifferingNumber& worst = large->worst.front();
    difference.element = large->variable + worst.place;
    difference.reference = worst.values[0];
    difference.other = worst.values[1];
    difference.reference_line = fmt::format("{} = {} (the worst of {} that differ)",
                                            difference.element, worst.values[0], large->differing);
    difference.other_line = fmt::format("{} = {}", difference.element, worst.values[1]);
    difference.relative = worst.relative;
    difference.ulps = ulp_words(worst);
  } else if (const auto element = variables::listed_element(difference.reference_line)) {
    difference.element = *element;
    if (difference.relative)
      difference.ulps =
          ulp_words(compare::printed_difference(difference.reference, difference.other));
  }
}

std::string names_of_files(const Run& run) {
  std::string names;
  for (const auto& [name, text] : run.other_files) (names += name) += '\n';
  return names;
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
  return compare::ignore_patterns(comparison_options.ignore);
}

Comparison::Comparison(Run reference, const Strings& output_files,
                       const ComparisonOptions& comparison_options)
    : large_variables_(std::make_shared<LargeVariables>(comparison_options.tolerance)),
      reference_(std::make_shared<Run>(std::move(reference))),
      file_names_(std::make_shared<std::string>(names_of_files(*reference_))),
      names_{"stdout"},
      ignore_(ignore_patterns(comparison_options)),
      tolerance_(comparison_options.tolerance) {
  append(names_, output_files);
  append(names_, {"stderr", list_of_files});
  for (const auto& [name, text] : reference_->other_files) names_.push_back(name);
  texts_ = streams_of(*reference_, *file_names_);
  for (const std::string_view text : texts_) lines_.push_back(kept_lines(text));
}

/// Returns the run's text for each of the reference's streams. A file is paired with the one of the
/// same name, or else with the next that has no partner, since a name may hold a date.
std::vector<std::string_view> Comparison::streams_of(const Run& run,
                                                     const std::string& file_names) const {
  std::vector<std::string_view> texts(run.streams.begin(), run.streams.end());
  append(texts, {run.standard_error, file_names});
  auto spare = run.other_files.begin();
  for (const auto& [name, text] : reference_->other_files) {
    while (spare != run.other_files.end() && reference_->other_files.contains(spare->first))
      ++spare;
    if (run.other_files.contains(name)) {
      texts.push_back(run.other_files.at(name));
    } else {
      texts.push_back(spare != run.other_files.end() ? spare++->second : unwritten_file);
    }
  }
  return texts;
}

std::string_view Comparison::number_at(const OutputPlace& place) const {
  if (place.line == 0 || place.field < 0) return {};
  const Lines& lines = lines_.at(place.stream);
  const std::string_view line =
      std::partition_point(lines.begin(), lines.end(), [&](const Line& kept) {
        return kept.number < place.line;
      })->text;
  if (last_numbers_.first != line.data()) last_numbers_ = {line.data(), split_fields(line).numbers};
  return last_numbers_.second.at(place.field);
}

bool Comparison::is_ignored(std::string_view line) const {
  return compare::is_ignored(ignore_, line);
}

Lines Comparison::kept_lines(std::string_view text) const {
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
  const std::string file_names = names_of_files(run);
  const std::vector<std::string_view> texts = streams_of(run, file_names);
  for (std::size_t index = 0; run.finished && index < lines_.size(); ++index) {
    if (texts[index] == texts_[index]) continue;
    const int stream = static_cast<int>(index);
    const Lines& ours = lines_[index];
    const Lines theirs = kept_lines(texts[index]);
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
        if (tolerance_ > 0 && ours[i].text != *partner) {
          const auto large = large_variables_->find(ours[i].text, {reference_.get(), &run},
                                                    {texts_[index], texts[index]});
          if (large && !large->differs()) continue;
        }
        compare_line(place, ours[i].text, *partner, tolerance_, changes);
      } else {
        changes.push_back({place, 0});
      }
    }
  }
  return changes;
}

void Comparison::pair_numbers(const Run& run,
                              const std::function<void(const OutputPlace&, std::string_view,
                                                       std::string_view)>& visit) const {
  const std::string file_names = names_of_files(run);
  const std::vector<std::string_view> texts = streams_of(run, file_names);
  for (std::size_t stream = 0; stream < lines_.size(); ++stream) {
    const Alignment alignment = align(lines_[stream], kept_lines(texts[stream]));
    for (std::size_t i = 0; i < lines_[stream].size(); ++i) {
      const Line& line = lines_[stream][i];
      const auto ours = split_fields(line.text).numbers;
      const auto theirs = alignment.partners[i] == line.text
                              ? ours
                              : split_fields(alignment.partners[i].value_or("")).numbers;
      for (std::size_t k = 0; k < ours.size(); ++k) {
        visit({static_cast<int>(stream), line.number, static_cast<int>(k)}, ours[k],
              theirs.size() == ours.size() ? theirs[k] : "");
      }
    }
  }
}

std::vector<OutputDifference> Comparison::describe(const Run& run, const Places& places) const {
  std::vector<OutputDifference> differences;
  if (places.contains({}))
    differences.push_back({{}, "exit status", reference_->ending, run.ending});
  const std::string file_names = names_of_files(run);
  const std::vector<std::string_view> texts = streams_of(run, file_names);
  std::array<Fields, 2> fields;
  const Line* split_line = nullptr;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const auto first = places.lower_bound({static_cast<int>(index), 0, INT_MIN});
    if (first == places.end() || first->stream != static_cast<int>(index)) continue;
    const Lines& ours = lines_[index];
    const Lines theirs = kept_lines(texts[index]);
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
        const std::string_view partner = alignment.partners[line - ours.begin()].value_or("");
        if (std::exchange(split_line, &*line) != &*line)
          fields = {split_fields(line->text), split_fields(partner)};
        std::tie(difference.reference, difference.reference_line) =
            quoted_field(line->text, fields[0], place.field);
        std::tie(difference.other, difference.other_line) =
            quoted_field(partner, fields[1], place.field);
        if (const auto relative = relative_difference(difference.reference, difference.other);
            relative && place.field >= 0) {
          difference.relative = std::fabs(*relative);
        }
        if (!variables::is_listing(texts_[index])) continue;
        name_element(large_variables_->find(line->text, {reference_.get(), &run},
                                            {texts_[index], texts[index]}),
                     difference);
      }
    }
  }
  return differences;
}

}  // namespace fpmatrix::program
