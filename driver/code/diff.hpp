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
  /// An instruction goes under its innermost line in such a file. Unset: any file.
  std::function<bool(const std::string& file)> is_user_file;
  /// Every instruction, as listed and in order, in place of the floating-point ones, folded.
  bool everything = false;
};

/// An instruction on one side, and how often it stands there.
struct DiffCell {
  std::string text;
  int count = 0;
  Strings tags;
};

enum class DiffMark { same, removed, added };

/// `removed` has only `a`, `added` only `b`. In `same`, encodings and counts may still differ.
struct DiffRow {
  DiffMark change = DiffMark::same;
  DiffCell a;
  DiffCell b;
};

struct Hunk {
  SourceLine source;  ///< Line 0 holds the code that has none in the user's files.
  std::vector<DiffRow> rows;
  bool regrouped = false;  ///< The same instructions combine their operands in another way.
  [[nodiscard]] bool changed() const;
};

struct Diff {
  std::vector<Hunk> hunks;  ///< By file and line.
  [[nodiscard]] bool changed() const;
};

/// Takes whole functions, or what on_lines left of them. Sides of different views are matched by
/// operation and format.
Diff diff_instructions(Instructions a, Instructions b, const DiffOptions& options = {});

/// "fused", "x87", "spill", "packed x4", "approximate", "flush-to-zero", ...
Strings tags_of(const Instruction& instruction);

/// The text of a line, or nothing.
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
