#include "driver/attribute/program/excerpts.hpp"

#include "driver/attribute/program/wording.hpp"

namespace fpmatrix::explain {

std::vector<SourceExcerpt> excerpts_for(const Explanation& answer, const fs::path& folder) {
  constexpr int longest_whole_file = 40;
  constexpr int lines_around = 2;
  constexpr std::size_t longest_line = 300;
  std::map<std::string, std::set<int>> named;
  for (const Cause& cause : answer.causes) {
    for (const BlamedLine& line : cause.lines) named[line.file].insert(line.line);
  }
  const Divergence trace = answer.trace.value_or(Divergence());
  for (const auto& point : {trace.first_value, trace.first_decision, trace.growth}) {
    if (point) named[point->file].insert(point->line);
  }
  std::vector<SourceExcerpt> excerpts;
  for (const auto& [file, numbers] : named) {
    if (!fs::is_regular_file(folder / file)) continue;
    const std::string text = replace_all(read_file(folder / file), "\r\n", "\n");
    const auto lines = split_lines(text);
    const int reach = std::ssize(lines) <= longest_whole_file ? longest_whole_file : lines_around;
    bool is_in_excerpt = false;
    for (int number = 1; number <= std::ssize(lines); ++number) {
      const auto near = numbers.lower_bound(number - reach);
      const bool is_shown = near != numbers.end() && *near <= number + reach;
      if (is_shown && !is_in_excerpt) excerpts.push_back({file, number});
      if (is_shown) excerpts.back().lines.push_back(printable(lines[number - 1], longest_line));
      is_in_excerpt = is_shown;
    }
  }
  return excerpts;
}

}  // namespace fpmatrix::explain
