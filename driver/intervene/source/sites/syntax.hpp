#pragma once

// Presents libclang's cursors as a plain tree, and provides helpers for types.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "driver/intervene/source/pin/scan.hpp"
#include "driver/intervene/source/sites/libclang.hpp"

namespace fpmatrix::sites {

using pin::Span;

/// Returns a copy of a libclang string, and disposes of the original.
std::string take(CXString text);
std::string name_of(CXCursor cursor);
std::vector<CXCursor> children_of(CXCursor cursor);
/// Returns the declaration as clang prints it, with macros expanded and no body or initialiser.
std::string head_of(CXCursor declaration);
bool is_function(CXCursorKind kind);
bool is_in_std(CXCursor declaration);
bool is_system(CXSourceLocation location);
bool is_system(CXCursor cursor);

bool is_floating(CXType type);  ///< Also true for _Complex types.
bool is_arithmetic(CXType type);
/// Returns the type's spelling without const and volatile.
std::string value_type(CXType type);
std::string spelling(CXType type);

struct File {
  std::string path;  ///< Absolute, with links resolved.
  std::string_view text;
  std::vector<unsigned> line_starts;
  std::map<unsigned, unsigned> macro_ends;  ///< Maps the start of each macro use to its end.

  [[nodiscard]] int line_at(unsigned offset) const;
  /// Returns the span's text without comments and white space.
  [[nodiscard]] std::string code(Span span) const;
};

struct SyntaxNode {
  CXCursor cursor{};
  CXCursorKind kind{};
  CXType type{};  ///< Canonical.
  /// Null unless the node begins and ends in one file. A node from a macro's body has the span of
  /// the macro's use.
  const File* file = nullptr;
  Span span;
  std::vector<SyntaxNode> children;

  /// Returns whether the node is parentheses, or an implicit conversion between numbers.
  [[nodiscard]] bool is_transparent() const;
  [[nodiscard]] const SyntaxNode& stripped() const;
  /// Returns the symbol of a unary or binary operator, or "" if a macro hides it.
  [[nodiscard]] std::string symbol() const;
  /// Returns the line of a binary operator's symbol, or else the line where the node begins.
  [[nodiscard]] int line() const;
  [[nodiscard]] bool has_side_effects() const;
};

class Files {
 public:
  explicit Files(CXTranslationUnit unit) : unit_(unit) {}
  File& operator[](CXFile file);
  void note_macro(CXCursor use);
  /// Returns the cursor's node without its children.
  SyntaxNode locate(CXCursor cursor);
  SyntaxNode tree(CXCursor cursor);

 private:
  CXTranslationUnit unit_;
  std::map<CXFile, File> files_;
};

}  // namespace fpmatrix::sites
