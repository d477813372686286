#include <fmt/format.h>

#include "driver/code/diff.hpp"
#include "support/files.hpp"

namespace fpmatrix::code {
namespace {

std::string cell_text(const DiffCell& cell, const std::string& count) {
  std::string text = cell.text;
  if (count != "1") text += fmt::format(" ({} times)", count);
  if (!cell.tags.empty()) text += fmt::format("  [{}]", join(cell.tags, ", "));
  return text;
}

std::string cell_text(const DiffCell& cell) {
  return cell_text(cell, std::to_string(cell.count));
}

class DiffWriter {
 public:
  DiffWriter(const Diff& diff, const DiffLayout& layout) : layout_(layout) {
    for (const Hunk& hunk : diff.hunks) {
      for (const DiffRow& row : hunk.rows) {
        if (row.a.count != 0) width_ = std::max(width_, cell_text(row.a).size() + 2);
      }
    }
  }

  void write(const Hunk& hunk) {
    heading(hunk.source);
    if (layout_.side_by_side) {
      side_by_side(hunk.rows);
    } else {
      for (const DiffRow& row : hunk.rows) unified(row);
    }
    if (hunk.regrouped)
      line(layout_.paint(TextColour::yellow, "~ same instructions, grouped differently"));
  }

  std::string text;

 private:
  void line(std::string_view content) { text += fmt::format("{}  {}\n", layout_.indent, content); }

  void heading(const SourceLine& source) {
    const bool known = source.line != 0;
    const std::string place =
        known ? fmt::format("{}:{}", fs::path(source.file).filename().string(), source.line)
              : "elsewhere";
    const std::string code = known && layout_.source_text ? layout_.source_text(source) : "";
    text += layout_.indent + layout_.paint(TextColour::cyan, place);
    if (!trim(code).empty()) text += "  " + layout_.paint(TextColour::bold, trim(code));
    text += '\n';
  }

  void unified(const DiffRow& row) {
    if (row.change == DiffMark::removed)
      return line(layout_.paint(TextColour::red, "- " + cell_text(row.a)));
    if (row.change == DiffMark::added)
      return line(layout_.paint(TextColour::green, "+ " + cell_text(row.b)));
    if (row.a.count == row.b.count) return line("  " + cell_text(row.a));
    line("  " + cell_text(row.a, fmt::format("{} against {}", row.a.count, row.b.count)));
  }

  /// Writes two columns, with each removed instruction beside the one that replaced it.
  void side_by_side(const std::vector<DiffRow>& rows) {
    for (std::size_t at = 0; at < rows.size();) {
      if (rows[at].change == DiffMark::same) {
        line(fmt::format("{:{}} |   {}", "  " + cell_text(rows[at].a), width_,
                         cell_text(rows[at].b)));
        ++at;
        continue;
      }
      Strings left;
      Strings right;
      for (; at < rows.size() && rows[at].change != DiffMark::same; ++at) {
        if (rows[at].change == DiffMark::removed) left.push_back("- " + cell_text(rows[at].a));
        if (rows[at].change == DiffMark::added) right.push_back("+ " + cell_text(rows[at].b));
      }
      left.resize(std::max(left.size(), right.size()));
      for (std::size_t pair = 0; pair < left.size(); ++pair) {
        line(layout_.paint(TextColour::red, fmt::format("{:{}}", left[pair], width_)) + " |" +
             (pair < right.size() ? " " + layout_.paint(TextColour::green, right[pair]) : ""));
      }
    }
  }

  const DiffLayout& layout_;
  std::size_t width_ = 24;
};

}  // namespace

std::string render_diff(const Diff& diff, const DiffLayout& layout) {
  DiffWriter writer(diff, layout);
  for (const Hunk& hunk : diff.hunks) {
    if (hunk.changed() || !layout.changed_only) writer.write(hunk);
  }
  return std::move(writer.text);
}

}  // namespace fpmatrix::code
