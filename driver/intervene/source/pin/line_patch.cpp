#include "driver/intervene/source/pin/line_patch.hpp"

#include <fmt/format.h>

namespace fpmatrix::pin {
namespace {

constexpr std::size_t context_lines = 3;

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

/// Splits a line's replacement into the lines that it inserts above, and the rest.
std::pair<std::string, std::string> split_insertion(const std::string& edited) {
  // An inserted declaration ends with an empty line.
  const std::size_t gap = std::max(edited.rfind("\n\n") + 1, edited.rfind("\n\r\n") + 1);
  const std::size_t end = gap == 0 ? 0 : edited.find('\n', gap) + 1;
  return {edited.substr(0, end), edited.substr(end)};
}

}  // namespace

Strings lines_of(std::string_view text) {
  Strings lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

Patch patch_of_lines(const EditedLines& edits, const std::string& summary, const fs::path& base) {
  Patch patch{summary};
  for (const auto& [path, lines] : edits) {
    const Strings original = lines_of(read_file(path));
    if (lines == original) continue;
    const fs::path relative = original_path(path).lexically_relative(fs::weakly_canonical(base));
    const bool outside = relative.empty() || *relative.begin() == "..";
    patch.diff +=
        unified_diff(outside ? original_path(path).relative_path() : relative, original, lines);
    patch.files[path] = join(lines, "");
    patch.lines[path] = lines;
  }
  return patch;
}

std::optional<EditedLines> merged_edits(const std::vector<EditedLines>& edits) {
  std::map<fs::path, std::vector<const Strings*>> by_file;
  for (const EditedLines& edit : edits) {
    for (const auto& [path, lines] : edit) by_file[path].push_back(&lines);
  }
  EditedLines merged;
  for (const auto& [path, versions] : by_file) {
    Strings& lines = merged[path] = lines_of(read_file(path));
    std::set<std::string> declared;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string original = lines[i];
      std::string above;
      for (const Strings* version : versions) {
        if (version->at(i) == original) continue;
        const auto [inserted, rest] = split_insertion(version->at(i));
        if (declared.insert(inserted).second) above += inserted;
        if (rest == original || rest == lines[i]) continue;
        if (lines[i] != original) return std::nullopt;
        lines[i] = rest;
      }
      lines[i].insert(0, above);
    }
  }
  return merged;
}

}  // namespace fpmatrix::pin
