#include "driver/intervene/source/sites/syntax.hpp"

#include <algorithm>
#include <cctype>

namespace fpmatrix::sites {
namespace {

/// Returns the first offset from `at` on that is neither white space nor in a comment.
std::size_t skip_blanks(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
      at = std::min(text.find('\n', at), text.size());
    } else if (rest.starts_with("/*")) {
      at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '\\') {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

bool is_binary(const SyntaxNode& node) {
  return (node.kind == CXCursor_BinaryOperator || node.kind == CXCursor_CompoundAssignOperator) &&
         node.children.size() == 2;
}

}  // namespace

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::string name_of(CXCursor cursor) {
  return take(clang_getCursorSpelling(cursor));
}

std::vector<CXCursor> children_of(CXCursor cursor) {
  std::vector<CXCursor> children;
  const auto collect = [](CXCursor child, CXCursor, CXClientData list) -> unsigned {
    static_cast<std::vector<CXCursor>*>(list)->push_back(child);
    return CXChildVisit_Continue;
  };
  clang_visitChildren(cursor, collect, &children);
  return children;
}

std::string head_of(CXCursor declaration) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
  std::string head = take(clang_getCursorPrettyPrinted(declaration, policy));
  clang_PrintingPolicy_dispose(policy);
  // Newer releases do not print the annotations that an instantiation has from its template.
  for (const CXCursor child : children_of(declaration)) {
    if (child.kind == CXCursor_AnnotateAttr) head += " " + name_of(child);
  }
  return head;
}

bool is_function(CXCursorKind kind) {
  return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
         kind == CXCursor_Constructor || kind == CXCursor_Destructor ||
         kind == CXCursor_ConversionFunction;
}

bool is_in_std(CXCursor declaration) {
  for (CXCursor at = declaration; clang_isDeclaration(at.kind) != 0;
       at = clang_getCursorSemanticParent(at)) {
    if (at.kind == CXCursor_Namespace && name_of(at) == "std") return true;
  }
  return false;
}

bool is_system(CXSourceLocation location) {
  if (clang_Location_isInSystemHeader(location) != 0) return true;
  CXFile file = nullptr;
  clang_getFileLocation(location, &file, nullptr, nullptr, nullptr);
  return file == nullptr || take(clang_getFileName(file)).starts_with("/usr/include/");
}

bool is_system(CXCursor cursor) {
  return is_system(clang_getCursorLocation(cursor));
}

bool is_floating(CXType type) {
  if (type.kind == CXType_Complex) return is_floating(clang_getElementType(type));
  return type.kind == CXType_Float || type.kind == CXType_Double ||
         type.kind == CXType_LongDouble || type.kind == CXType_Float128;
}

bool is_arithmetic(CXType type) {
  return is_floating(type) || (type.kind >= CXType_Bool && type.kind <= CXType_Int128);
}

std::string spelling(CXType type) {
  return take(clang_getTypeSpelling(clang_getCanonicalType(type)));
}

std::string value_type(CXType type) {
  return replace_all(replace_all(spelling(type), "const ", ""), "volatile ", "");
}

int File::line_at(unsigned offset) const {
  return static_cast<int>(std::upper_bound(line_starts.begin(), line_starts.end(), offset) -
                          line_starts.begin());
}

std::string File::code(Span span) const {
  std::string result;
  for (auto at = skip_blanks(text, span.begin); at < span.end; at = skip_blanks(text, at + 1)) {
    result += text[at];
  }
  return result;
}

bool SyntaxNode::is_transparent() const {
  if (children.size() != 1) return false;
  if (kind == CXCursor_ParenExpr) return true;
  return kind == CXCursor_UnexposedExpr && span == children[0].span && is_arithmetic(type) &&
         is_arithmetic(children[0].type);
}

const SyntaxNode& SyntaxNode::stripped() const {
  return is_transparent() ? children[0].stripped() : *this;
}

std::string SyntaxNode::symbol() const {
  if (file == nullptr || children.empty()) return "";
  const Span first = children.front().span;
  if (is_binary(*this)) return file->code({first.end, children[1].span.begin});
  if (kind != CXCursor_UnaryOperator) return "";
  return file->code({span.begin, first.begin}) + file->code({first.end, span.end});
}

int SyntaxNode::line() const {
  if (!is_binary(*this)) return file->line_at(span.begin);
  return file->line_at(static_cast<unsigned>(skip_blanks(file->text, children[0].span.end)));
}

bool SyntaxNode::has_side_effects() const {
  if (kind == CXCursor_CompoundAssignOperator) return true;
  if (kind == CXCursor_CallExpr) {
    const CXCursor callee = clang_getCursorReferenced(cursor);
    const std::string name = name_of(callee);
    const bool reads = clang_CXXMethod_isConst(callee) != 0 && name != "operator()";
    if (!reads && name != "operator[]") return true;
  }
  if (const std::string sign = symbol(); sign == "=" || sign == "++" || sign == "--") return true;
  return std::any_of(children.begin(), children.end(),
                     [](const SyntaxNode& child) { return child.has_side_effects(); });
}

File& Files::operator[](CXFile handle) {
  const auto [entry, added] = files_.try_emplace(handle);
  File& file = entry->second;
  if (!added) return file;
  file.path = fs::weakly_canonical(fs::absolute(take(clang_getFileName(handle))));
  std::size_t size = 0;
  if (const char* text = clang_getFileContents(unit_, handle, &size)) file.text = {text, size};
  file.line_starts.push_back(0);
  for (unsigned at = 0; at < size; ++at) {
    if (file.text[at] == '\n') file.line_starts.push_back(at + 1);
  }
  return file;
}

void Files::note_macro(CXCursor use) {
  CXFile file = nullptr;
  clang_getFileLocation(clang_getCursorLocation(use), &file, nullptr, nullptr, nullptr);
  const Span span = locate(use).span;
  (*this)[file].macro_ends[span.begin] = span.end;
}

SyntaxNode Files::locate(CXCursor cursor) {
  SyntaxNode node{cursor, cursor.kind, clang_getCanonicalType(clang_getCursorType(cursor))};
  const CXSourceRange extent = clang_getCursorExtent(cursor);
  CXFile first = nullptr;
  CXFile last = nullptr;
  clang_getFileLocation(clang_getRangeStart(extent), &first, nullptr, nullptr, &node.span.begin);
  clang_getFileLocation(clang_getRangeEnd(extent), &last, nullptr, nullptr, &node.span.end);
  if (first == nullptr || first != last || node.span.begin > node.span.end) return node;
  node.file = &(*this)[first];
  // Inside a macro argument, an expression may end with another macro use. libclang then reports
  // the start of that use as the expression's end.
  const auto macro = node.file->macro_ends.find(node.span.end);
  if (macro != node.file->macro_ends.end() && clang_isExpression(node.kind) != 0) {
    node.span.end = macro->second;
  }
  return node;
}

SyntaxNode Files::tree(CXCursor cursor) {
  SyntaxNode node = locate(cursor);
  for (const CXCursor child : children_of(cursor)) node.children.push_back(tree(child));
  return node;
}

}  // namespace fpmatrix::sites
