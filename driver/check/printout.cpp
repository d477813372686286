#include "driver/check/printout.hpp"

#include <fmt/format.h>

#include <regex>
#include "driver/subject/program/fields.hpp"

namespace fpmatrix::check {
namespace {

/// Replaces the numbers at the `masked` places with masks. The padding around them is reduced to
/// one space, since it varies with a number's width.
std::string with_masks(std::string_view line, program::OutputPlace place,
                       const program::Places& masked) {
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

std::string undated(std::string_view line) {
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
  return may_hold_one ? std::regex_replace(std::string(line), date, mask) : std::string(line);
}

}  // namespace

program::Run without_dates(program::Run run) {
  for (std::string& stream : run.streams) {
    Strings lines;
    for (const std::string_view line : split(stream, '\n')) lines.push_back(undated(line));
    stream = join(lines, "\n");
  }
  return run;
}

RecordedOutputs outputs_of(const program::Comparison& run, const Strings& names,
                           const program::Places& masked, const InputScanner& scanner) {
  RecordedOutputs outputs;
  for (std::size_t stream = 0; stream < names.size(); ++stream) {
    Strings& lines = outputs[scanner.portable(names[stream])];
    for (const auto& [number, text] : run.lines()[stream]) {
      const program::OutputPlace start{static_cast<int>(stream), number, 0};
      lines.push_back(storable(
          scanner.portable(masked.empty() ? std::string(text) : with_masks(text, start, masked))));
    }
  }
  return outputs;
}

void drop_ignored(RecordedOutputs& outputs, const program::ComparisonOptions& comparison_options) {
  for (auto& [name, lines] : outputs) {
    if (lines.empty()) continue;
    const program::Comparison kept({.streams = {join(lines, "\n") + "\n"}}, {}, comparison_options);
    lines.clear();
    for (const auto& line : kept.lines().front()) lines.emplace_back(line.text);
  }
}

}  // namespace fpmatrix::check
