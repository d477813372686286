#include "driver/numerics/arrays/cells.hpp"

#include <algorithm>

#include "driver/numerics/arrays/number.hpp"
#include "support/error.hpp"

namespace fpmatrix::arrays {
namespace {

constexpr std::size_t no_position = std::string_view::npos;

bool is_comment(std::string_view line) {
  // A spreadsheet's #N/A or #DIV/0! stands for a value.
  if (line.starts_with("#N/A") || line.starts_with("#DIV/") || line.starts_with("#NUM!") ||
      line.starts_with("#VALUE!") || line.starts_with("#REF!") || line.starts_with("#NAME?") ||
      line.starts_with("#NULL!")) {
    return false;
  }
  return line.starts_with('#') || line.starts_with('%') || line.starts_with('!') ||
         line.starts_with("//");
}

/// Returns the end of the cell that starts at `from`.
std::size_t find_cell_end(std::string_view line, std::size_t from, char delimiter) {
  bool quoted = false;
  bool parenthesised = false;
  for (; from < line.size(); ++from) {
    const char letter = line[from];
    if (letter == '"') quoted = !quoted;
    if (letter == '(' || letter == ')') parenthesised = letter == '(';
    if (quoted || parenthesised) continue;
    if (letter == delimiter || (delimiter == ' ' && letter == '\t')) break;
  }
  return from;
}

/// Returns whether `cell` continues the complex number in `before`, as in "1.0 + 2.0im" or "1.
/// +2.j".
bool continues_number(std::string_view before, std::string_view cell) {
  const auto is_imaginary = [](std::string_view text) {
    return text.ends_with('i') || text.ends_with('j') || text.ends_with("im");
  };
  if (cell == "+" || cell == "-" || before.ends_with(" +") || before.ends_with(" -")) return true;
  return (cell.starts_with('+') || cell.starts_with('-')) && is_imaginary(cell) &&
         !is_imaginary(before);
}

}  // namespace

TextLines content_lines(std::string_view text, std::vector<Caption>& captions) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  TextLines lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end =
        std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }) -
        text.begin();
    const std::string_view line = text.substr(0, end);
    const bool blank = line.find_first_not_of(" \t\v\f\x1a,;") == no_position;
    if (is_comment(trim(line))) {
      captions.push_back({number, std::string(trim(line)), true});
    } else if (!blank) {
      lines.push_back({number, line});
    }
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return lines;
}

Cells split_cells(std::string_view line, char delimiter) {
  if (delimiter == ' ') line = line.substr(0, line.find_last_not_of(" \t;") + 1);
  Cells cells;
  for (std::size_t from = 0; from < line.size();) {
    const std::size_t end = find_cell_end(line, from, delimiter);
    std::string_view cell = trim(line.substr(from, end - from));
    from = end + 1;
    if (delimiter == ' ' && cell.empty()) continue;
    if (delimiter == ' ' && !cells.empty() && continues_number(cells.back(), cell)) {
      cells.back() = {cells.back().data(), cell.data() + cell.size()};
      continue;
    }
    if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"')) {
      cell = trim(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
  while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
  return cells;
}

std::size_t count_labels(const Cells& cells) {
  std::size_t labels = cells.size();
  while (labels > 0 && parse_number(cells[labels - 1])) --labels;
  return labels;
}

char find_delimiter(const TextLines& lines) {
  // Only the last lines are scored, because they are the least likely to be titles.
  const TextLines last(lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), 20), lines.end());
  char best = ' ';
  int best_score = 0;
  // Semicolons and tabs come first, because a file that uses them may have decimal commas.
  for (const char delimiter : {';', '\t', ',', ' '}) {
    int score = 0;
    bool occurs = delimiter == ' ';
    for (const TextLine& line : last) {
      const Cells cells = split_cells(line.text, delimiter);
      const std::size_t labels = count_labels(cells);
      const bool has_number = std::any_of(cells.begin(), cells.end(), parse_number);
      occurs |= has_number && contains(line.text, delimiter);
      score += labels == 0 ? 2 : static_cast<int>(has_number);
    }
    if (occurs && score > best_score) std::tie(best, best_score) = std::pair(delimiter, score);
  }
  return best;
}

}  // namespace fpmatrix::arrays
