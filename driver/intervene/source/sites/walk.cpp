#include "driver/intervene/source/sites/walk.hpp"

#include <algorithm>
#include <regex>

#include "driver/intervene/source/sites/constants.hpp"
#include "driver/intervene/source/sites/outline.hpp"
#include "driver/intervene/source/sites/statements.hpp"

namespace fpmatrix::sites {
namespace {

/// Longer initialisers are tables of data.
constexpr std::size_t longest_list_with_literals = 64;

bool is_template_pattern(CXCursorKind kind) {
  return kind == CXCursor_FunctionTemplate || kind == CXCursor_ClassTemplate ||
         kind == CXCursor_ClassTemplatePartialSpecialization;
}

bool is_scope(CXCursorKind kind) {
  return kind == CXCursor_ClassDecl || kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl;
}

template <class Test>
bool any_enclosing(CXCursor declaration, Test test) {
  for (CXCursor at = declaration; clang_isDeclaration(at.kind) != 0;
       at = clang_getCursorSemanticParent(at)) {
    if (test(at)) return true;
  }
  return false;
}

bool is_generic_lambda(const SyntaxNode& lambda) {
  return std::any_of(lambda.children.begin(), lambda.children.end(), [](const SyntaxNode& child) {
    return child.kind == CXCursor_ParmDecl && has_text(spelling(child.type), "type-parameter-");
  });
}

/// Returns whether to skip a node, because it must stay constant or is not evaluated.
bool is_skipped(const SyntaxNode& node) {
  if (is_template_pattern(node.kind) || node.kind == CXCursor_UnaryExpr) return true;
  if (node.kind == CXCursor_DeclRefExpr || node.kind == CXCursor_AsmStmt) return true;
  if (node.kind == CXCursor_LambdaExpr) return is_generic_lambda(node);
  return clang_isDeclaration(node.kind) != 0 && !is_function(node.kind) && !is_scope(node.kind) &&
         node.kind != CXCursor_VarDecl && node.kind != CXCursor_UnexposedDecl;
}

/// Returns whether the node is a store under an `atomic` pragma. OpenMP allows few forms of
/// statement there.
bool follows_atomic_pragma(const SyntaxNode& node) {
  const bool stores = node.kind == CXCursor_CompoundAssignOperator ||
                      contains(Strings{"=", "++", "--"}, node.symbol());
  if (node.file == nullptr || !stores) return false;
  const auto line = static_cast<std::size_t>(node.file->line_at(node.span.begin));
  const unsigned previous = node.file->line_starts[line < 2 ? 0 : line - 2];
  const std::string_view before = Span{previous, node.span.begin}.of(node.file->text);
  if (!has_text(before, "atomic")) return false;
  static const std::regex pragma(R"(ragma\W+(omp|acc)\s+atomic[^;]*$)");
  return std::regex_search(before.begin(), before.end(), pragma);
}

/// Returns whether the child at `index` is tested for truth. C's syntax tree shows no conversion
/// there.
bool is_condition(const SyntaxNode& parent, std::size_t index) {
  switch (parent.kind) {
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_ConditionalOperator:
      return index == 0;
    case CXCursor_DoStmt:
      return index == 1;
    default:
      return contains(Strings{"!", "&&", "||"}, parent.symbol());
  }
}

/// Returns whether the child at `index` is printed to a stream. The stream's header widens a float,
/// which can flush a subnormal.
bool prints_float(const SyntaxNode& call, std::size_t index) {
  if (call.kind != CXCursor_CallExpr || index != 2) return false;
  const CXCursor callee = clang_getCursorReferenced(call.cursor);
  return callee.kind == CXCursor_CXXMethod && name_of(callee) == "operator<<" && is_in_std(callee);
}

class Walker {
 public:
  Walker(pin::Language language, Files& files, pin::Scan& scan)
      : language_(language), files_(files), scan_(scan), library_(files) {}

  /// Scans a top-level declaration. libclang lists each template instantiation as one of these.
  void declaration(CXCursor cursor) {
    if (is_system(cursor)) return;
    const bool linkage =
        cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl;
    if (cursor.kind == CXCursor_Namespace || linkage) {
      for (const CXCursor child : children_of(cursor)) declaration(child);
      return;
    }
    const SyntaxNode place = files_.locate(cursor);
    if (place.file == nullptr) return;
    if (is_template_pattern(cursor.kind) ||
        any_enclosing(cursor, [](CXCursor at) { return is_template_pattern(at.kind); })) {
      written_.emplace_back(place.file, place.span);
      return;
    }
    scope_ = {.outermost_file = place.file->path,
              .body_file = place.file->path,
              .outermost = place.span.begin,
              .body = place.span.begin};
    scope_.in_template = any_enclosing(cursor, [](CXCursor at) {
      return clang_Cursor_isNull(clang_getSpecializedCursorTemplate(at)) == 0;
    });
    for (const auto& [file, span] : written_) {
      if (file == place.file && span.holds(place.span))
        scope_.outermost = std::min(scope_.outermost, span.begin);
    }
    written_.emplace_back(place.file, place.span);
    const SyntaxNode tree = files_.tree(cursor);
    find_statements(tree, language_, scan_);
    find_integer_operations(tree, scan_);
    unchanging_ = unchanging_variables(tree);
    if (cursor.kind == CXCursor_VarDecl) count_visit(tree);
    const int first_visit = visits_;
    visit(tree);
    if (!scope_.in_template) return;
    single_ = true;
    visits_ = first_visit;
    visit(tree);
    single_ = false;
  }

  std::map<std::string, std::vector<Span>> arithmetic;

 private:
  using Use = decltype(OutlineOptions::use);

  void count_visit(const SyntaxNode& body) {
    scope_.body = body.span.begin;
    if (body.file != nullptr) scope_.body_file = body.file->path;
    scope_.visit = ++visits_;
    if (!single_ && body.file != nullptr) ++scan_.visits[body.file->path][scope_.body];
  }

  void visit(const SyntaxNode& node, Use use = OutlineOptions::as_it_is) {
    if (is_skipped(node)) return;
    if (is_function(node.kind) || node.kind == CXCursor_LambdaExpr) return function(node);
    if (node.kind == CXCursor_VarDecl) return variable(node);
    if (node.kind == CXCursor_CaseStmt && !node.children.empty())
      return visit(node.children.back());
    if (clang_isExpression(node.kind) != 0) {
      if (follows_atomic_pragma(node)) {
        if (node.kind == CXCursor_CompoundAssignOperator) visit(node.children.back());
        return;
      }
      if (expression(node, use)) return;
    }
    descend(node);
  }

  void descend(const SyntaxNode& node) {
    const std::size_t guarded = shared_.size();
    note_shared_text(node);
    const bool table =
        node.kind == CXCursor_InitListExpr && node.children.size() > longest_list_with_literals;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
      const SyntaxNode& child = node.children[index];
      if (table && child.stripped().kind == CXCursor_FloatingLiteral) continue;
      Use use = OutlineOptions::as_it_is;
      if (is_floating(child.type) && is_condition(node, index)) use = OutlineOptions::tested;
      if (child.type.kind == CXType_Float && prints_float(node, index))
        use = OutlineOptions::widened;
      visit(child, use);
    }
    shared_.resize(guarded);
  }

  /// Records text that several nodes share. A macro use may expand to more than one node, and its
  /// text then cannot be replaced for one of them alone.
  void note_shared_text(const SyntaxNode& node) {
    if (node.file == nullptr || node.is_transparent() || node.kind == CXCursor_UnexposedExpr)
      return;
    const auto macro = node.file->macro_ends.find(node.span.begin);
    if (macro != node.file->macro_ends.end() && macro->second == node.span.end) {
      shared_.push_back(node.span);
    }
    if (node.kind != CXCursor_BinaryOperator && node.kind != CXCursor_ConditionalOperator) return;
    for (std::size_t index = 1; index < node.children.size(); ++index) {
      const Span both{node.children[index].span.begin, node.children[index - 1].span.end};
      if (both.begin < both.end) shared_.push_back(both);
    }
  }

  bool expression(const SyntaxNode& node, Use use) {
    const SyntaxNode& top = node.stripped();
    const bool known_values = !scope_.is_constexpr || scope_.function == "operator()";
    auto found = outline(node, {files_, known_values ? &unchanging_ : nullptr, single_, use});
    if (!found && language_ != pin::Language::c && !scope_.device) {
      if (const auto call = library_.recognise(node)) found = outline(node, *call);
    }
    if (top.file != nullptr && (found || is_operation(top)) && top.symbol() != "=") {
      if (!found || found->expression.operations[0].kind != pin::Kind::literal) {
        arithmetic[top.file->path].push_back(top.span);
      }
    }
    const auto is_part = [&](Span text) { return top.span.holds(text); };
    if (!found || std::any_of(shared_.begin(), shared_.end(), is_part)) return false;
    found->expression.scope = scope_;
    found->expression.ordered = found->expression.ordered && scope_.in_function;
    if (!single_ || found->expression.form != pin::Form::library ||
        make_single_operation(found->expression)) {
      scan_.expressions.push_back(found->expression);
    }
    for (const SyntaxNode* leaf : found->leaves) visit(*leaf);
    return true;
  }

  void function(const SyntaxNode& node) {
    if (node.children.empty() || clang_isStatement(node.children.back().kind) == 0) return;
    const pin::Scope outer = scope_;
    if (node.kind == CXCursor_LambdaExpr) {
      scope_.function = "operator()";
      scope_.is_constexpr = true;
      const Span head{node.span.begin, node.children.back().span.begin};
      if (node.file != nullptr) set_execution_space(node.file->code(head));
    } else {
      const std::string head = head_of(node.cursor);
      if (has_text(head, "consteval ")) return;
      scope_.function = name_of(node.cursor);
      scope_.is_constexpr = has_text(head, "constexpr ");
      set_execution_space(head);
    }
    scope_.begin = node.span.begin;
    count_visit(node.children.back());
    for (const SyntaxNode& child : node.children) {
      scope_.in_function = &child == &node.children.back();
      const bool initialises = node.kind == CXCursor_Constructor;
      if (scope_.in_function || initialises) visit(child);
    }
    scope_ = outer;
  }

  void set_execution_space(const std::string& head) {
    if (!has_text(head, "__device__") && !has_text(head, "__global__")) return;
    scope_.device = true;
    scope_.host = has_text(head, "__host__");
  }

  void variable(const SyntaxNode& node) {
    const CXCursor initialiser = clang_Cursor_getVarDeclInitializer(node.cursor);
    if (clang_Cursor_isNull(initialiser) != 0 || node.children.empty()) return;
    if (clang_Cursor_hasVarDeclGlobalStorage(node.cursor) == 1) {
      if (language_ == pin::Language::c || scope_.device || is_constant_expression(node.cursor))
        return;
    }
    const bool constant = clang_isConstQualifiedType(node.type) != 0;
    if (constant && !is_floating(node.type) && is_constant_expression(node.cursor)) return;
    const SyntaxNode& value = node.children.back();
    if (language_ != pin::Language::c && value.kind != CXCursor_LambdaExpr &&
        (constant || !scope_.in_function)) {
      const std::string head = head_of(node.cursor);
      for (const char* word : {"constexpr ", "constinit", "__device__", "__constant__"}) {
        if (has_text(head, word) && !has_text(head, "lambda")) return;
      }
    }
    visit(value);
  }

  pin::Language language_;
  Files& files_;
  pin::Scan& scan_;
  LibraryCalls library_;
  std::vector<std::pair<const File*, Span>> written_;
  std::set<const void*> unchanging_;
  std::vector<Span> shared_;
  pin::Scope scope_;
  int visits_ = 0;
  bool single_ = false;
};

}  // namespace

std::map<std::string, std::vector<Span>> find_expressions(const std::vector<CXCursor>& declarations,
                                                          pin::Language language, Files& files,
                                                          pin::Scan& scan) {
  Walker walker(language, files, scan);
  for (const CXCursor declaration : declarations) walker.declaration(declaration);
  return walker.arithmetic;
}

}  // namespace fpmatrix::sites
