#include "driver/intervene/source/pin/draft.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fpmatrix::pin {
namespace {

constexpr std::size_t context_lines = 3;
/// A placeholder for a line break that an edit adds. It keeps edited lines paired with the
/// original's.
constexpr char added_break = '\1';

/// Splits the text into lines, each of which keeps its line break.
Strings lines_of(std::string_view text) {
  Strings lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

std::size_t line_index(std::string_view text, unsigned offset) {
  return static_cast<std::size_t>(std::count(text.begin(), text.begin() + offset, '\n'));
}

std::string marked(char mark, const std::string& line) {
  return mark + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

/// Returns one hunk of a unified diff. `after` holds the replacement for each line of `before`.
std::string hunk(const Strings& before, const Strings& after, std::size_t begin, std::size_t end,
                 std::size_t& added) {
  std::string body;
  const std::size_t new_begin = begin + added;
  for (std::size_t index = begin; index < end; ++index) {
    const Strings lines = lines_of(after[index]);
    const auto kept = std::find(lines.rbegin(), lines.rend(), before[index]);
    for (const std::string& line : lines) {
      if (kept == lines.rend() && &line == &lines.front()) body += marked('-', before[index]);
      body += marked(kept != lines.rend() && &line == &*kept ? ' ' : '+', line);
    }
    added += lines.size() - 1;
  }
  return fmt::format("@@ -{},{} +{},{} @@\n{}", begin + 1, end - begin, new_begin + 1,
                     end + added - new_begin, body);
}

std::string unified_diff(const std::string& name, const Strings& before, const Strings& after) {
  std::vector<std::pair<std::size_t, std::size_t>> ranges;
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (before[index] == after[index]) continue;
    const std::size_t begin = index - std::min(index, context_lines);
    // patch takes uneven context to mean that the hunk is at an end of the file.
    const bool inserts_above = after[index].ends_with("\n" + before[index]);
    const bool inserts_below = after[index].starts_with(before[index]);
    if (ranges.empty() || begin > ranges.back().second)
      ranges.emplace_back(begin + (inserts_below && index >= context_lines ? 1 : 0), 0);
    ranges.back().second = std::min(before.size(), index + context_lines + (inserts_above ? 0 : 1));
  }
  std::string diff =
      fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n", name, has_text(name, " ") ? "\t" : "");
  std::size_t added = 0;
  for (const auto& [begin, end] : ranges) diff += hunk(before, after, begin, end, added);
  return diff;
}

/// Returns the original lines with the edited ones substituted. If an edit touches a macro use, all
/// lines of that use are substituted.
Strings with_edited_lines(const SourceFile& file, const Strings& edited) {
  const Strings unedited = lines_of(file.text);
  Strings lines = lines_of(file.original);
  std::set<std::size_t> changed;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (edited.at(index) != unedited[index]) changed.insert(index);
  }
  for (const auto& [use, name] : file.macros) {
    const std::size_t first = line_index(file.text, use.begin);
    const std::size_t last = line_index(file.text, use.end);
    if (changed.lower_bound(first) == changed.upper_bound(last)) continue;
    for (std::size_t index = first; index <= last; ++index) changed.insert(index);
  }
  for (const std::size_t index : changed) lines[index] = edited[index];
  return lines;
}

std::size_t above_comment(const Strings& lines, std::size_t index) {
  const auto is_comment = [](std::string_view line) {
    return line.starts_with("//") || (line.starts_with("/*") && line.ends_with("*/"));
  };
  while (index > 0 && is_comment(trim(lines[index - 1]))) --index;
  return index;
}

}  // namespace

void Draft::wrap(const fs::path& file, Span span, const std::string& open,
                 const std::string& close) {
  Changes& changes = changes_[file];
  if (!changes.wrapped.emplace(span, open).second) return;
  const long length = span.end - span.begin;
  changes.edits.push_back({{span.begin, span.begin}, (1L << 32) - length, open});
  changes.edits.push_back({{span.end, span.end}, length - (1L << 32), close});
}

void Draft::replace(const fs::path& file, Span span, const std::string& text) {
  Changes& changes = changes_[file];
  if (!changes.wrapped.emplace(span, "").second) return;
  const std::string_view old = span.of(this->text(file));
  const auto breaks = static_cast<std::size_t>(std::count(old.begin(), old.end(), '\n'));
  changes.edits.push_back(
      {span, 1L << 33, replace_all(text, "\n", {&added_break, 1}) + std::string(breaks, '\n')});
}

void Draft::declare(const fs::path& file, unsigned offset, const std::string& lines) {
  Changes& changes = changes_[file];
  if (!contains(changes.declarations, lines)) changes.declarations.push_back(lines);
  changes.declared_at = std::min(changes.declared_at, offset);
}

std::optional<Patch> Draft::finish(const std::string& summary, const fs::path& base) const {
  if (changes_.empty()) return std::nullopt;
  Patch patch{summary};
  for (auto [path, changes] : changes_) {
    const SourceFile& file = program_.files.at(path);
    std::stable_sort(
        changes.edits.begin(), changes.edits.end(), [](const Edit& left, const Edit& right) {
          return std::pair(left.span.begin, left.order) < std::pair(right.span.begin, right.order);
        });
    std::string edited;
    unsigned at = 0;
    for (const Edit& edit : changes.edits) {
      if (edit.span.begin < at) return std::nullopt;
      edited += std::string(Span{at, edit.span.begin}.of(file.text)) + edit.text;
      at = edit.span.end;
    }
    Strings lines = with_edited_lines(file, lines_of(edited + file.text.substr(at)));
    if (!changes.declarations.empty()) {
      const std::string declarations =
          replace_all(join(changes.declarations, "") + "\n", "\n", {&added_break, 1});
      lines[above_comment(lines, line_index(file.text, changes.declared_at))].insert(0,
                                                                                     declarations);
    }
    const bool windows = has_text(file.original, "\r\n");
    for (std::string& line : lines)
      line = replace_all(line, {&added_break, 1}, windows ? "\r\n" : "\n");
    const fs::path relative = path.lexically_relative(fs::weakly_canonical(base));
    const bool outside = relative.empty() || *relative.begin() == "..";
    patch.diff +=
        unified_diff(outside ? path.relative_path() : relative, lines_of(file.original), lines);
    patch.files[path] = join(lines, "");
  }
  return patch;
}

}  // namespace fpmatrix::pin
