#include "driver/report/explanation/ranking_text.hpp"

#include <fmt/format.h>

#include "driver/attribute/program/wording.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::explain {
namespace {

struct FileFold {
  std::string file;
  std::size_t lines = 0;
  std::vector<std::pair<std::string, std::size_t>> functions;  ///< Names and line counts.

  void add(const std::string& function, std::size_t count) {
    lines += count;
    if (function.empty()) return;
    const auto known = std::find_if(functions.begin(), functions.end(),
                                    [&](const auto& entry) { return entry.first == function; });
    (known == functions.end() ? functions.emplace_back(function, 0) : *known).second += count;
  }

  [[nodiscard]] std::string head() const {
    return lines > 0 ? fmt::format("{} in {}", counted(lines, "line"), file) : file;
  }

  [[nodiscard]] std::string row(std::size_t width) const {
    Strings names;
    for (const auto& [name, count] : functions) {
      names.push_back(count > 0 ? fmt::format("{} ({})", name, count) : name);
    }
    const std::size_t room = width - std::min(width, head().size() + 2);
    if (names.empty()) return head();
    const std::string listed = as_many_as_fit(names, room);
    return head() + ": " + (listed.size() <= room ? listed : counted(names.size(), "function"));
  }
};

}  // namespace

std::string extent_sentence(const Cause& cause) {
  Strings parts;
  if (!cause.lines.empty() && cause.lines.front().confirmed)
    parts.push_back(counted(cause.lines.size(), "line"));
  if (!cause.functions.empty()) parts.push_back(counted(cause.functions.size(), "function"));
  const auto has_line = [&](const BlamedFunction& function) {
    return std::any_of(cause.lines.begin(), cause.lines.end(),
                       [&](const BlamedLine& line) { return line.function == function.name; });
  };
  const bool each_has_line = std::all_of(cause.functions.begin(), cause.functions.end(), has_line);
  if (!each_has_line) std::reverse(parts.begin(), parts.end());
  std::string text = join(parts, each_has_line ? " in " : ", with ");
  if (!each_has_line && parts.size() > 1) text += " found";
  if (text.empty() && cause.is_spread()) return counted(cause.lines.size(), "suspected line");
  if (cause.is_spread()) text = "the effect is spread over " + text;
  if (cause.untried_lines > 0) text += fmt::format("; {} not tried", cause.untried_lines);
  return text;
}

bool shows_effects(const Cause& cause) {
  return cause.ranked_by && !cause.lines.empty() && cause.lines.front().effect > 0;
}

Strings ranked_rows(const Cause& cause, std::size_t count, std::size_t width) {
  Strings heads;
  std::size_t head_width = 0;
  for (std::size_t i = 0; i < std::min(count, cause.lines.size()); ++i) {
    const BlamedLine& line = cause.lines[i];
    std::string effect;
    if (line.effect) effect = *line.effect == 0 ? "0" : fmt::format("{:.1e}", *line.effect);
    effect = shows_effects(cause) ? fmt::format("{:<9}", effect) : "";
    heads.push_back(fmt::format("{}{}:{}{}", effect, line.file, line.line,
                                line.confirmed ? "" : " (suspected)"));
    head_width = std::max(head_width, heads.back().size());
  }
  constexpr std::size_t least_text = 30;
  const std::size_t room = std::max(width, head_width + 5 + least_text) - head_width - 5;
  Strings rows;
  for (std::size_t i = 0; i < heads.size(); ++i) {
    const BlamedLine& line = cause.lines[i];
    const std::string& text = line.statement.empty() ? line.text : line.statement;
    rows.push_back(fmt::format("{:<{}}  {}", heads[i], head_width,
                               printable(code::single_spaced(text), room)));
  }
  return rows;
}

Strings folded_rows(const Cause& cause, std::size_t lines_shown, std::size_t most_files,
                    std::size_t width) {
  std::vector<FileFold> folds;
  const auto fold_of = [&](const std::string& file) -> FileFold& {
    const auto known = std::find_if(folds.begin(), folds.end(),
                                    [&](const FileFold& fold) { return fold.file == file; });
    return known == folds.end() ? folds.emplace_back(FileFold{file}) : *known;
  };
  std::set<std::string> with_lines;
  for (std::size_t i = 0; i < cause.lines.size(); ++i) {
    const BlamedLine& line = cause.lines[i];
    with_lines.insert(line.function);
    if (i >= lines_shown && line.confirmed) fold_of(line.file).add(line.function, 1);
  }
  for (const BlamedFunction& function : cause.functions) {
    if (!with_lines.contains(function.name)) fold_of(function.file).add(function.name, 0);
  }
  Strings rows;
  Strings other_files;
  for (const FileFold& fold : folds) {
    const bool has_row = rows.size() + (folds.size() > most_files ? 1 : 0) < most_files;
    has_row ? rows.push_back(fold.row(width)) : other_files.push_back(fold.head());
  }
  if (!other_files.empty()) rows.push_back(as_many_as_fit(other_files, width));
  return rows;
}

}  // namespace fpmatrix::explain
