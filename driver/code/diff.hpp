#pragma once

#include <functional>
#include <string>
#include <vector>

#include "driver/code/listing.hpp"
#include "driver/code/signature.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace fpmatrix::code {

struct DiffOptions {
  /// Selects the user's files. An instruction is listed under its innermost line in such a file. If
  /// this is unset, every file counts.
  std::function<bool(const std::string& file)> is_user_file;
  /// If true, the diff lists every instruction in order. Otherwise it lists only floating-point
  /// instructions, and folds equal ones into one row with a count.
  bool everything = false;
};

/// An instruction on one side of a diff, and how often it occurs there.
struct DiffCell {
  std::string text;
  int count = 0;
  Strings tags;
};

enum class DiffMark { same, removed, added };

/// One row of a diff. A `removed` row has only `a`, and an `added` row only `b`. In a `same` row,
/// encodings and counts may still differ.
struct DiffRow {
  DiffMark change = DiffMark::same;
  DiffCell a;
  DiffCell b;
};

struct Hunk {
  SourceLine source;  ///< Line 0 collects the code that has no line in the user's files.
  std::vector<DiffRow> rows;
  bool regrouped = false;  ///< The same instructions combine their operands in another way.
  [[nodiscard]] bool changed() const;
};

struct Diff {
  std::vector<Hunk> hunks;  ///< Sorted by file and line.
  [[nodiscard]] bool changed() const;
};

/// Compares two instruction lists by source line. Each holds whole functions or a result of
/// on_lines. If their views differ, instructions are matched by operation and format.
Diff diff_instructions(Instructions a, Instructions b, const DiffOptions& options = {});

/// Returns the instruction's tags, such as "fused", "x87", "spill", "packed x4" or "approximate".
Strings tags_of(const Instruction& instruction);

/// Returns the text of a source line, or an empty string.
using SourceText = std::function<std::string(const SourceLine&)>;

struct DiffLayout {
  Painter paint;
  SourceText source_text;
  bool side_by_side = false;
  bool changed_only = false;  ///< Leaves out the lines on which nothing changed.
  std::string indent;
};

std::string render_diff(const Diff& diff, const DiffLayout& layout);

}  // namespace fpmatrix::code
