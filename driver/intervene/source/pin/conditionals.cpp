#include "driver/intervene/source/pin/conditionals.hpp"

#include <cctype>
#include <climits>

namespace fpmatrix::pin {
namespace {

/// Returns a directive's name and the rest of its line, or empty texts for any other line.
std::pair<std::string_view, std::string_view> directive_of(std::string_view line) {
  if (!trim(line).starts_with('#')) return {};
  line = trim(trim(line).substr(1));
  const std::size_t end =
      std::min(line.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), line.size());
  return {line.substr(0, end), trim(line.substr(end))};
}

bool has_line_within(const std::set<int>& lines, int after, int before) {
  const auto next = lines.upper_bound(after);
  return next != lines.end() && *next < before;
}

}  // namespace

int Conditional::taken(const std::set<int>& active_lines) const {
  for (std::size_t i = 0; i < branches.size(); ++i) {
    if (has_line_within(active_lines, branches[i].last, branches[i].end))
      return static_cast<int>(i);
  }
  return -1;
}

bool Conditional::is_reached(const std::set<int>& active_lines) const {
  return parent_first == 0 || has_line_within(active_lines, parent_first, parent_end);
}

std::vector<Conditional> conditionals_in(std::string_view source) {
  const std::vector<std::string_view> lines = split_lines(source);
  std::vector<Conditional> all;
  std::vector<std::size_t> open;
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> parents;
  std::set<std::size_t> guards;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto [name, rest] = directive_of(lines[i]);
    const int first = static_cast<int>(i + 1);
    while (!name.empty() && trim(lines[i]).ends_with('\\') && i + 1 < lines.size()) ++i;
    if (name.starts_with("if")) {
      if (!open.empty() && !guards.contains(open.back()))
        parents[all.size()] = {open.back(), all[open.back()].branches.size() - 1};
      const bool defines_itself =
          i + 1 < lines.size() &&
          directive_of(lines[i + 1]) == std::pair(std::string_view("define"), rest);
      if (all.empty() && name == "ifndef" && defines_itself) guards.insert(0);
      open.push_back(all.size());
      all.push_back({{{first, static_cast<int>(i + 1), INT_MAX}}});
    } else if (!open.empty() && (name.starts_with("el") || name == "endif")) {
      std::vector<Branch>& branches = all[open.back()].branches;
      branches.back().end = first;
      name == "endif"
          ? open.pop_back()
          : branches.push_back({first, static_cast<int>(i + 1), INT_MAX, name == "else"});
    }
  }
  for (const auto& [child, parent] : parents) {
    const Branch& branch = all[parent.first].branches[parent.second];
    all[child].parent_first = branch.last;
    all[child].parent_end = branch.end;
  }
  if (!guards.empty() && all[0].branches.size() == 1) all.erase(all.begin());
  return all;
}

std::map<std::string, std::set<int>> active_lines_in(std::string_view preprocessed) {
  std::map<std::string, std::set<int>> files;
  std::set<int>* active = nullptr;
  int number = 0;
  for (const std::string_view line : split_lines(preprocessed)) {
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    if (line.starts_with("# ") && open < close &&
        std::isdigit(static_cast<unsigned char>(line[2])) != 0) {
      number = std::atoi(std::string(line.substr(2, open - 2)).c_str());
      const std::string name(line.substr(open + 1, close - open - 1));
      active = &files[replace_all(replace_all(name, "\\\"", "\""), "\\\\", "\\")];
      // The flag 2 marks the return from an #include, which is the line above.
      if (line.substr(close + 1).starts_with(" 2")) active->insert(number - 1);
      continue;
    }
    if (active != nullptr && !trim(line).empty()) active->insert(number);
    ++number;
  }
  return files;
}

std::map<int, std::string> forced_directives(const Conditional& conditional, int branch) {
  std::map<int, std::string> texts;
  for (int index = 0; const Branch& one : conditional.branches) {
    if (index == branch && one.is_else) break;
    for (int line = one.first + 1; line <= one.last; ++line) texts[line] = "";
    texts[one.first] = std::string(index == 0 ? "#if " : "#elif ") + (index == branch ? "1" : "0");
    if (index++ == branch) break;
  }
  return texts;
}

}  // namespace fpmatrix::pin
