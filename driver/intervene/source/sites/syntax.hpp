#pragma once

// libclang's cursors as a plain tree, and questions about types.

#include <clang-c/Index.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "driver/intervene/source/pin/scan.hpp"

namespace fpmatrix::sites {

using pin::Span;

std::string take(CXString text);
std::string name_of(CXCursor cursor);
std::vector<CXCursor> children_of(CXCursor cursor);
/// The declaration as clang prints it, macros expanded, without its body or initialiser.
std::string head_of(CXCursor declaration);
bool is_function(CXCursorKind kind);
bool is_in_std(CXCursor declaration);
bool is_system(CXSourceLocation location);
bool is_system(CXCursor cursor);

bool is_floating(CXType type);  ///< _Complex types too.
bool is_arithmetic(CXType type);
/// Without const and volatile.
std::string value_type(CXType type);
std::string spelling(CXType type);

struct File {
  std::string path;  ///< Real.
  std::string_view text;
  std::vector<unsigned> line_starts;
  std::map<unsigned, unsigned> macro_ends;  ///< Of each use of a macro, by where it begins.

  [[nodiscard]] int line_at(unsigned offset) const;
  /// The text without comments and white space.
  [[nodiscard]] std::string code(Span span) const;
};

struct SyntaxNode {
  CXCursor cursor{};
  CXCursorKind kind{};
  CXType type{};  ///< Canonical.
  /// Null unless it begins and ends in one file. What comes from a macro's body has the span of
  /// the macro's use.
  const File* file = nullptr;
  Span span;
  std::vector<SyntaxNode> children;

  /// Parentheses, or an implicit conversion between numbers.
  [[nodiscard]] bool is_transparent() const;
  [[nodiscard]] const SyntaxNode& stripped() const;
  /// Of a unary or binary operator: its symbol, or "" if a macro hides it.
  [[nodiscard]] std::string symbol() const;
  /// The line of its operator, or else where it begins.
  [[nodiscard]] int line() const;
  [[nodiscard]] bool has_side_effects() const;
};

class Files {
 public:
  explicit Files(CXTranslationUnit unit) : unit_(unit) {}
  File& operator[](CXFile file);
  void note_macro(CXCursor use);
  /// Without its children.
  SyntaxNode locate(CXCursor cursor);
  SyntaxNode tree(CXCursor cursor);

 private:
  CXTranslationUnit unit_;
  std::map<CXFile, File> files_;
};

}  // namespace fpmatrix::sites
