#include "driver/check/printout.hpp"

#include <fmt/format.h>

#include <fmt/chrono.h>
#include <climits>
#include <regex>
#include "driver/subject/program/fields.hpp"
#include "support/minimise.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::check {
namespace {

/// Replaces the numbers at the `masked` places with masks. The padding around them is reduced to
/// one space, since it varies with a number's width.
std::string with_masks(std::string_view line, program::OutputPlace place,
                       const program::Places& masked) {
  std::string undated;
  if (masked.contains({place.stream, place.line, program::OutputPlace::date_words}))
    line = undated = program::without_date_words(line, mask);
  std::string text;
  const char* rest = line.data();
  for (const std::string_view number : program::split_fields(line).numbers) {
    if (masked.contains(place)) {
      text.append(rest, number.data());
      while (text.ends_with(' ')) text.pop_back();
      if (!text.empty()) text += ' ';
      text += mask;
      rest = number.data() + number.size();
    }
    ++place.field;
  }
  const std::string_view tail(rest, line.data() + line.size());
  return text + (tail.starts_with(' ') && rest != line.data() ? " " + std::string(trim(tail))
                                                              : std::string(tail));
}

/// Returns whether the date is today's, or within a day of it, as in another time zone.
bool is_today(const std::string& date) {
  static const std::regex clock(R"(\d\d:\d\d:\d\d(\.\d+)?)");
  const std::string rest = std::regex_replace(date, clock, "");
  for (const int days : {-1, 0, 1}) {
    const std::tm day = fmt::gmtime(std::time(nullptr) + days * 86'400);
    const std::regex spelling(fmt::format(
        R"({0:%Y[-/]%m[-/]%d}|({0:%b}[a-z]* +0?{1}\b|\b0?{1} {0:%b}).*{0:%Y})", day, day.tm_mday));
    if (std::regex_search(rest, spelling)) return true;
  }
  return false;
}

template <class Test>
std::string with_dates_masked(std::string_view line, const Test& applies) {
  static const std::string month = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
  static const std::string clock = R"(([T ]+\d\d:\d\d:\d\d(\.\d+)?)?)";
  static const std::regex date(fmt::format(
      R"(\b((Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +)?({0} +\d\d?,?{1}( [A-Z]+)* +20\d\d|\d\d? {0} 20\d\d|20\d\d[-/]\d\d[-/]\d\d){1}\b)",
      month, clock));
  constexpr std::size_t longest = 500;
  // std::regex is slow and most lines are only numbers, so try a cheap test first.
  const bool may_hold_one = line.size() <= longest && has_text(line, "20") &&
                            (line.find_first_of("JFMASOND/") != std::string_view::npos ||
                             std::count(line.begin(), line.end(), '-') >= 2);
  std::string text;
  const char* rest = line.data();
  for (std::cregex_iterator
           found(line.data(), line.data() + (may_hold_one ? line.size() : 0), date),
       end;
       found != end; ++found) {
    if (!applies(found->str())) continue;
    text.append(rest, (*found)[0].first) += mask;
    rest = (*found)[0].second;
  }
  return text.append(rest, line.data() + line.size());
}

/// Calls `edit(text, same_stream_of_model)` for each of the run's streams and files.
template <class Edit>
program::Run with_edited_streams(program::Run run, const program::Run& model, const Edit& edit) {
  for (std::size_t i = 0; i < run.streams.size(); ++i) edit(run.streams[i], model.streams.at(i));
  edit(run.standard_error, model.standard_error);
  for (auto& [name, text] : run.other_files)
    edit(text, model.other_files.contains(name) ? model.other_files.at(name) : text);
  return run;
}

/// Returns whether a baseline keeps the stream. It leaves out the list of files, stderr without
/// numbers, and a file whose name changes between runs.
bool is_recorded(const program::Comparison& run, std::size_t stream,
                 const program::Places& masked) {
  const std::size_t errors = run.named_streams();
  if (stream < errors) return true;
  if (stream == errors) {
    return std::any_of(run.lines()[stream].begin(), run.lines()[stream].end(), [](auto& line) {
      return !program::split_fields(line.text).numbers.empty();
    });
  }
  const program::OutputPlace name{static_cast<int>(errors + 1),
                                  static_cast<int>(stream - errors - 1), INT_MIN};
  const auto next = masked.lower_bound(name);
  return stream > errors + 1 &&
         (next == masked.end() || next->stream != name.stream || next->line != name.line);
}

}  // namespace

std::string without_dates(std::string_view line) {
  return with_dates_masked(line, [](const std::string&) { return true; });
}

program::Run without_todays_date(const program::Run& run) {
  return with_edited_streams(run, run, [](std::string& text, const std::string&) {
    Strings lines;
    for (const std::string_view line : split(text, '\n'))
      lines.push_back(with_dates_masked(line, is_today));
    text = join(lines, "\n");
  });
}

program::Run with_dates_masked_as(program::Run run, const program::Run& model) {
  return with_edited_streams(
      std::move(run), model, [](std::string& text, const std::string& masked) {
        const std::vector<std::string_view> models = split(masked, '\n');
        Strings lines;
        for (const std::string_view line : split(text, '\n')) {
          const std::string_view twin = lines.size() < models.size() ? models[lines.size()] : "";
          lines.push_back(with_dates_masked(
              line, [&](const std::string& date) { return !has_text(twin, date); }));
        }
        text = join(lines, "\n");
      });
}

RecordedOutputs outputs_of(const program::Comparison& run, const program::Places& masked,
                           const InputScanner& scanner) {
  RecordedOutputs outputs;
  for (std::size_t stream = 0; stream < run.lines().size(); ++stream) {
    if (!is_recorded(run, stream, masked)) continue;
    Strings& lines = outputs[storable(scanner.portable(run.stream_names()[stream]))];
    for (const auto& [number, text] : run.lines()[stream]) {
      const program::OutputPlace start{static_cast<int>(stream), number, 0};
      lines.push_back(storable(
          scanner.portable(masked.empty() ? std::string(text) : with_masks(text, start, masked))));
    }
    // A large file that the user did not name would swell the baseline, so its digest is kept.
    constexpr std::size_t most_lines_unnamed = 2000;
    if (stream >= run.named_streams() && lines.size() > most_lines_unnamed)
      lines = {fmt::format("({} lines, digest_{})", lines.size(), StoredDigest().add(lines).hex())};
  }
  return outputs;
}

void drop_ignored(Record& record, const program::ComparisonOptions& comparison_options) {
  for (auto& [name, lines] : record.outputs) {
    if (lines.empty()) continue;
    const program::Comparison comparison({.streams = {join(lines, "\n") + "\n"}}, {},
                                         comparison_options);
    Subset kept;
    for (const auto& line : comparison.lines().front()) kept.push_back(line.number - 1);
    if (const auto found = record.tolerances.find(name); found != record.tolerances.end()) {
      found->second.resize(std::max(lines.size(), kept.empty() ? 0 : kept.back() + 1));
      found->second = select(found->second, kept);
    }
    lines.clear();
    for (const auto& line : comparison.lines().front()) lines.emplace_back(line.text);
  }
}

}  // namespace fpmatrix::check
