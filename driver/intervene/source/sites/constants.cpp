#include "driver/intervene/source/sites/constants.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <memory>

namespace fpmatrix::sites {
namespace {

using ClangEvaluation = std::unique_ptr<void, decltype(clang_EvalResult_dispose)>;

ClangEvaluation evaluate(CXCursor cursor) {
  return {clang_Cursor_Evaluate(cursor), clang_EvalResult_dispose};
}

void sort_variables(const SyntaxNode& node, bool read, std::set<const void*>& declared,
                    std::set<const void*>& changing) {
  if (node.kind == CXCursor_VarDecl) declared.insert(node.cursor.data[0]);
  if (node.kind == CXCursor_DeclRefExpr && !read) {
    changing.insert(clang_getCursorReferenced(node.cursor).data[0]);
  }
  for (const SyntaxNode& child : node.children) {
    sort_variables(child, node.kind == CXCursor_UnexposedExpr, declared, changing);
  }
}

}  // namespace

std::optional<std::string> literal_text(const SyntaxNode& node) {
  const bool floating = node.kind == CXCursor_FloatingLiteral;
  if ((!floating && node.kind != CXCursor_IntegerLiteral) || node.file == nullptr) return {};
  const std::string written = node.file->code(node.span);
  if (std::isdigit(static_cast<unsigned char>(written[0])) != 0 || written[0] == '.')
    return written;
  const ClangEvaluation value = evaluate(node.cursor);
  if (!value) return {};
  if (!floating) {
    return fmt::format("(({}){})", value_type(node.type),
                       clang_EvalResult_getAsLongLong(value.get()));
  }
  const double number = clang_EvalResult_getAsDouble(value.get());
  if (!std::isfinite(number)) return {};
  if (node.type.kind == CXType_Float) return fmt::format("{:.16e}f", number);
  if (node.type.kind == CXType_Double) return fmt::format("{:.16e}", number);
  return {};  // libclang gives no more digits than a double has.
}

bool needs_double(const SyntaxNode& literal) {
  if (literal.type.kind != CXType_Double) return false;
  const ClangEvaluation value = evaluate(literal.cursor);
  const double number = value ? clang_EvalResult_getAsDouble(value.get()) : 0;
  return static_cast<float>(number) != number;
}

bool is_constant_expression(CXCursor variable) {
  return evaluate(variable) != nullptr;
}

std::set<const void*> unchanging_variables(const SyntaxNode& function) {
  std::set<const void*> declared;
  std::set<const void*> changing;
  sort_variables(function, false, declared, changing);
  for (const void* variable : changing) declared.erase(variable);
  return declared;
}

std::optional<std::string> known_value(const SyntaxNode& reference,
                                       const std::set<const void*>& unchanging, Files& files) {
  if (reference.kind != CXCursor_DeclRefExpr || !is_arithmetic(reference.type)) return {};
  const CXCursor variable = clang_getCursorReferenced(reference.cursor);
  const CXType type = clang_getCanonicalType(clang_getCursorType(variable));
  if (variable.kind != CXCursor_VarDecl || !is_arithmetic(type)) return {};
  if (clang_isVolatileQualifiedType(type) != 0) return {};
  if (clang_isConstQualifiedType(type) == 0 && !unchanging.contains(variable.data[0])) return {};
  const CXCursor initialiser = clang_Cursor_getVarDeclInitializer(variable);
  if (clang_Cursor_isNull(initialiser) != 0) return {};
  const SyntaxNode tree = files.tree(initialiser);
  const SyntaxNode& value = tree.stripped();
  if (value.kind != CXCursor_UnaryOperator || value.symbol() != "-") return literal_text(value);
  const auto magnitude = literal_text(value.children[0].stripped());
  return magnitude ? std::optional("-" + *magnitude) : std::nullopt;
}

}  // namespace fpmatrix::sites
