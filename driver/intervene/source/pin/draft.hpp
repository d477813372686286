#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/intervene/source/pin/program.hpp"

namespace fpmatrix::pin {

/// Collects edits of the user's files, and makes them a patch. Offsets are into SourceFile::text; a
/// macro is expanded in the patch only where it is on an edited line.
class Draft {
 public:
  explicit Draft(const ScannedProgram& program) : program_(program) {}

  void wrap(const fs::path& file, Span span, const std::string& open, const std::string& close);
  void replace(const fs::path& file, Span span, const std::string& text);
  /// Whole lines, ahead of the line that holds `offset` and of the comment above it. Once a file.
  void declare(const fs::path& file, unsigned offset, const std::string& lines);
  [[nodiscard]] std::string_view text(const fs::path& file) const {
    return program_.files.at(file).text;
  }

  /// Nothing if there are no edits.
  [[nodiscard]] std::optional<Patch> finish(const std::string& summary, const fs::path& base) const;

 private:
  struct Edit {
    Span span;
    /// Among edits at one offset: ends before beginnings, and nested ones inside the others.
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
