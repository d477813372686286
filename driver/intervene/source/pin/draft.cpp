#include "driver/intervene/source/pin/draft.hpp"
#include "driver/intervene/source/pin/line_patch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fpmatrix::pin {
namespace {

/// A placeholder for a line break that an edit adds. It keeps edited lines paired with the
/// original's.
constexpr char added_break = '\1';

std::size_t line_index(std::string_view text, unsigned offset) {
  return static_cast<std::size_t>(std::count(text.begin(), text.begin() + offset, '\n'));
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
  EditedLines edited_lines;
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
    edited_lines[path] = lines;
  }
  return patch_of_lines(edited_lines, summary, base);
}

}  // namespace fpmatrix::pin
