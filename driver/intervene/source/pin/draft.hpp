#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/intervene/source/pin/program.hpp"

namespace fpmatrix::pin {

/// Collects edits of the user's files and turns them into a patch. Offsets are into
/// SourceFile::text. The patch expands a macro only if it is on an edited line.
class Draft {
 public:
  explicit Draft(const ScannedProgram& program) : program_(program) {}

  void wrap(const fs::path& file, Span span, const std::string& open, const std::string& close);
  void replace(const fs::path& file, Span span, const std::string& text);
  /// Inserts whole lines above the line that holds `offset`, and above that line's comment. The
  /// same lines are inserted only once in each file.
  void declare(const fs::path& file, unsigned offset, const std::string& lines);
  [[nodiscard]] std::string_view text(const fs::path& file) const {
    return program_.files.at(file).text;
  }

  /// Returns the patch, or nothing if there are no edits or if two of them overlap.
  [[nodiscard]] std::optional<Patch> finish(const std::string& summary, const fs::path& base) const;

 private:
  struct Edit {
    Span span;
    /// Sorts edits at the same offset: closing text before opening text, and nested edits inside
    /// outer ones.
    long order = 0;
    std::string text;
  };
  struct Changes {
    std::vector<Edit> edits;
    std::set<std::pair<Span, std::string>> wrapped;
    Strings declarations;
    unsigned declared_at = ~0U;
  };

  const ScannedProgram& program_;
  std::map<fs::path, Changes> changes_;
};

}  // namespace fpmatrix::pin
