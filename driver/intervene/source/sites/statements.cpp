#include "driver/intervene/source/sites/statements.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fpmatrix::sites {
namespace {

using Nodes = std::vector<const SyntaxNode*>;

/// Returns whether the node's children are not all evaluated here, or not just once.
bool is_opaque(const SyntaxNode& node) {
  return node.kind == CXCursor_LambdaExpr || node.kind == CXCursor_StmtExpr ||
         node.kind == CXCursor_UnaryExpr || node.kind == CXCursor_ConditionalOperator ||
         contains(Strings{"&&", "||", ","}, node.symbol());
}

template <class Test>
bool any_within(const SyntaxNode& node, const Test& test) {
  return test(node) ||
         std::any_of(node.children.begin(), node.children.end(),
                     [&](const SyntaxNode& child) { return any_within(child, test); });
}

bool changes_state(const SyntaxNode& node) {
  if (node.kind != CXCursor_CallExpr) {
    return node.kind == CXCursor_CompoundAssignOperator ||
           contains(Strings{"=", "++", "--"}, node.symbol());
  }
  const CXCursor callee = clang_getCursorReferenced(node.cursor);
  if (callee.kind == CXCursor_Constructor || name_of(callee) == "operator[]") return false;
  if (!is_system(callee)) return true;
  // A library function of a real number is a maths function.
  const bool is_maths = clang_Cursor_getNumArguments(callee) > 0 && is_floating(node.type) &&
                        is_floating(node.children.back().type);
  return !is_maths && clang_CXXMethod_isConst(callee) == 0;
}

bool reads_state(const SyntaxNode& node) {
  return node.kind == CXCursor_DeclRefExpr || node.kind == CXCursor_MemberRefExpr;
}

bool dereferences(const SyntaxNode& node) {
  return node.kind == CXCursor_ArraySubscriptExpr ||
         (node.kind == CXCursor_UnaryOperator && node.symbol() == "*") ||
         node.kind == CXCursor_MemberRefExpr ||
         (node.kind == CXCursor_DeclRefExpr &&
          clang_getCursorType(clang_getCursorReferenced(node.cursor)).kind ==
              CXType_LValueReference);
}

/// Returns whether the nodes have text of their own, in order, within `outer`.
bool lie_apart_in(const Nodes& nodes, const SyntaxNode& outer) {
  unsigned end = outer.span.begin;
  for (const SyntaxNode* node : nodes) {
    if (node->file != outer.file || node->span.begin < end || node->span == outer.span)
      return false;
    end = node->span.end;
  }
  return end <= outer.span.end;
}

/// Writes a statement with its unsequenced operands computed first, each into a variable.
class OperandHoister {
 public:
  OperandHoister(pin::Language language, bool is_reversed, int line)
      : language_(language), is_reversed_(is_reversed), line_(line) {}

  /// Returns the node's text, with variables in place of the operands that were hoisted.
  std::string rewritten(const SyntaxNode& node) {
    Nodes parts;
    for (const SyntaxNode& child : node.children) {
      if (child.file == node.file && child.span == node.span && !is_opaque(node))
        return rewritten(child);
      if (child.file == node.file && child.span.begin < child.span.end) parts.push_back(&child);
    }
    std::sort(parts.begin(), parts.end(),
              [](auto* one, auto* other) { return one->span < other->span; });
    if (is_opaque(node) || !lie_apart_in(parts, node))
      return std::string(node.span.of(node.file->text));
    const Nodes operands = unsequenced_operands(node, parts);
    std::map<const SyntaxNode*, std::string> texts;
    Nodes order = parts;
    if (is_reversed_ && !operands.empty()) std::reverse(order.begin(), order.end());
    for (const SyntaxNode* part : order) {
      texts[part] = rewritten(*part);
      if (contains(operands, part)) texts[part] = hoisted(*part, texts[part]);
    }
    std::string text;
    unsigned at = node.span.begin;
    for (const SyntaxNode* part : parts) {
      (text += Span{at, part->span.begin}.of(node.file->text)) += texts[part];
      at = part->span.end;
    }
    return text += Span{at, node.span.end}.of(node.file->text);
  }

  Strings declarations;
  int most_side_effects = 0;  ///< The most operands of one call or operator that have some.
  int first_line = 0;

 private:
  Nodes unsequenced_operands(const SyntaxNode& node, const Nodes& parts) {
    const bool is_unordered_list =
        node.kind == CXCursor_InitListExpr && language_ == pin::Language::c;
    const bool is_operator = node.kind == CXCursor_BinaryOperator && node.symbol() != "=";
    if (node.kind != CXCursor_CallExpr && !is_operator && !is_unordered_list) return {};
    Nodes operands;
    int side_effects = 0;
    for (const SyntaxNode* part : parts) {
      const bool has_effects = any_within(*part, changes_state);
      const bool is_object =
          part->type.kind == CXType_Record && language_ != pin::Language::c && has_effects &&
          part->stripped().kind != CXCursor_MemberRefExpr &&
          !name_of(clang_getCursorReferenced(node.cursor)).starts_with("operator<<");
      if (!(is_arithmetic(part->type) || is_object) || !any_within(*part, reads_state)) continue;
      operands.push_back(part);
      side_effects += has_effects ? 1 : 0;
    }
    if (side_effects == 0 || operands.size() < 2) return {};
    if (side_effects > most_side_effects) first_line = node.file->line_at(operands[0]->span.begin);
    most_side_effects = std::max(most_side_effects, side_effects);
    return operands;
  }

  std::string hoisted(const SyntaxNode& operand, const std::string& text) {
    // An operand that is not converted to a value may be bound to a reference.
    const bool is_c = language_ == pin::Language::c;
    const bool may_be_bound =
        !is_c && operand.kind != CXCursor_UnexposedExpr && !changes_state(operand);
    std::string name = fmt::format("operand_{}_{}", line_, declarations.size() + 1);
    declarations.push_back(fmt::format("{} {} = {};",
                                       is_c           ? value_type(operand.type)
                                       : may_be_bound ? "auto&&"
                                                      : "auto",
                                       name, text));
    return operand.type.kind == CXType_Record
               ? fmt::format("static_cast<decltype({0})&&>({0})", name)
               : name;
  }

  pin::Language language_;
  bool is_reversed_;
  int line_;
};

/// Returns the blanks that begin the line which holds the offset, and whether a pragma is above it.
std::pair<std::string, bool> surroundings(const File& file, unsigned offset) {
  const auto line = static_cast<std::size_t>(file.line_at(offset));
  const std::string_view start = Span{file.line_starts[line - 1], offset}.of(file.text);
  const std::string_view above =
      line < 2 ? "" : Span{file.line_starts[line - 2], file.line_starts[line - 1]}.of(file.text);
  return {std::string(start.substr(0, start.find_first_not_of(" \t"))), has_text(above, "pragma")};
}

/// Adds a statement, of which `evaluated` runs exactly once. For an `if`, that is its condition.
void add_statement(const SyntaxNode& node, const SyntaxNode& evaluated, bool is_in_block,
                   pin::Language language, pin::Scan& scan) {
  if (node.file == nullptr || evaluated.file != node.file || !node.span.holds(evaluated.span))
    return;
  const File& file = *node.file;
  const auto [indent, follows_pragma] = surroundings(file, node.span.begin);
  const bool is_whole = &node == &evaluated;
  const bool has_braces = is_whole && node.kind != CXCursor_DeclStmt;
  const std::size_t semicolon = file.text.find_first_not_of(" \t\r\n", evaluated.span.end);
  if (follows_pragma || (file.macro_ends.contains(node.span.begin) && !is_whole)) return;
  if (has_braces ? semicolon == std::string_view::npos || file.text[semicolon] != ';'
                 : !is_in_block)
    return;
  pin::Statement statement{
      .file = file.path,
      .line = file.line_at(node.span.begin),
      .span = {node.span.begin,
               has_braces ? static_cast<unsigned>(semicolon) + 1 : evaluated.span.end},
      .takes_braces = has_braces,
      .dereferences = any_within(evaluated, dereferences)};
  const std::string inner = "\n" + indent + (has_braces ? "    " : "");
  const int line = statement.line;
  for (const bool is_reversed : {false, true}) {
    OperandHoister hoister(language, is_reversed, line);
    const std::string rest = hoister.rewritten(evaluated);
    if (hoister.declarations.empty()) break;
    const std::string text =
        fmt::format("{}{}{}{}", join(hoister.declarations, inner), inner,
                    Span{node.span.begin, evaluated.span.begin}.of(file.text), rest);
    (is_reversed ? statement.right_to_left : statement.left_to_right) =
        has_braces ? fmt::format("{{{}{};\n{}}}", inner, text, indent) : text;
    statement.side_effects = hoister.most_side_effects;
    statement.line = hoister.first_line;
  }
  if (statement.dereferences || statement.side_effects > 0) scan.statements.push_back(statement);
}

/// Returns whether the child at `index` is a statement of its own, and not a part of the head.
bool is_body(const SyntaxNode& parent, std::size_t index) {
  switch (parent.kind) {
    case CXCursor_CompoundStmt:
      return true;
    case CXCursor_IfStmt:
      return index > 0;
    case CXCursor_DoStmt:
      return index == 0;
    case CXCursor_ForStmt:
    case CXCursor_CXXForRangeStmt:
    case CXCursor_WhileStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
      return index + 1 == parent.children.size();
    default:
      return false;
  }
}

}  // namespace

void find_statements(const SyntaxNode& node, pin::Language language, pin::Scan& scan) {
  if (is_function(node.kind) && has_text(head_of(node.cursor), "constexpr ")) return;
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    const SyntaxNode& child = node.children[index];
    const bool is_simple = clang_isExpression(child.kind) != 0 ||
                           child.kind == CXCursor_ReturnStmt || child.kind == CXCursor_DeclStmt;
    const bool is_in_block = node.kind == CXCursor_CompoundStmt;
    if (is_body(node, index) && is_simple) {
      // In `double a = f(), b = g(a, h());` the later operands depend on the earlier variables.
      if (child.kind != CXCursor_DeclStmt || child.children.size() == 1)
        add_statement(child, child, is_in_block, language, scan);
      continue;
    }
    if (is_body(node, index) && child.kind == CXCursor_IfStmt && !child.children.empty() &&
        clang_isExpression(child.children[0].kind) != 0) {
      add_statement(child, child.children[0], is_in_block, language, scan);
    }
    find_statements(child, language, scan);
  }
}

void find_integer_operations(const SyntaxNode& node, pin::Scan& scan) {
  const bool is_signed = node.type.kind >= CXType_Int && node.type.kind <= CXType_LongLong;
  if (is_signed && node.file != nullptr && !node.children.empty() &&
      lie_apart_in({&node.children.back()}, node) &&
      contains(Strings{"+", "-", "*", "+=", "-=", "*="}, node.symbol()) &&
      is_arithmetic(node.children.back().type) && !is_floating(node.children.back().type)) {
    scan.integer_operations.push_back({node.file->path, node.line(), node.span,
                                       node.children.back().span, value_type(node.type)});
  }
  for (const SyntaxNode& child : node.children) find_integer_operations(child, scan);
}

}  // namespace fpmatrix::sites
