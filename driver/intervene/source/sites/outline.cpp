#include "driver/intervene/source/sites/outline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/intervene/source/sites/constants.hpp"

namespace fpmatrix::sites {
namespace {

using pin::Form;
using pin::Kind;

std::optional<Kind> kind_of_symbol(std::string_view symbol) {
  if (symbol == "+" || symbol == "+=" || symbol == "++") return Kind::add;
  if (symbol == "-" || symbol == "-=" || symbol == "--") return Kind::subtract;
  if (symbol == "*" || symbol == "*=") return Kind::multiply;
  if (symbol == "/" || symbol == "/=") return Kind::divide;
  if (contains(split("< > <= >= == !=", ' '), symbol)) return Kind::compare;
  return std::nullopt;
}

/// Returns whether the node is a cast to a value. It checks the text for "&", because libclang does
/// not distinguish a reference from a value.
bool is_cast(const SyntaxNode& node) {
  return (node.kind == CXCursor_CStyleCastExpr || node.kind == CXCursor_CXXStaticCastExpr ||
          node.kind == CXCursor_CXXFunctionalCastExpr) &&
         !node.children.empty() && node.children.back().kind != CXCursor_InitListExpr &&
         node.file != nullptr &&
         !has_text(node.file->code({node.span.begin, node.children.back().span.begin}), "&");
}

/// Returns whether a conversion can round, or can be given a subnormal.
bool conversion_matters(CXType from, CXType to) {
  if (!is_arithmetic(from) || !is_arithmetic(to) || value_type(from) == value_type(to))
    return false;
  if (is_floating(from)) return true;
  return is_floating(to) && clang_Type_getSizeOf(from) >= clang_Type_getSizeOf(to);
}

bool is_update(const SyntaxNode& node) {
  if (!is_operation(node)) return false;
  const std::string symbol = node.symbol();
  return symbol == "++" || symbol == "--" ||
         (node.kind == CXCursor_CompoundAssignOperator && kind_of_symbol(symbol));
}

bool has_no_address(const SyntaxNode& target) {
  const CXCursor declaration = clang_getCursorReferenced(target.cursor);
  return clang_Cursor_isBitField(declaration) != 0 ||
         (target.kind == CXCursor_DeclRefExpr &&
          clang_Cursor_getStorageClass(declaration) == CX_SC_Register);
}

int count_side_effects(const std::vector<SyntaxNode>& nodes) {
  return static_cast<int>(std::count_if(
      nodes.begin(), nodes.end(), [](const SyntaxNode& node) { return node.has_side_effects(); }));
}

/// Sets the outline's source position. Returns nothing unless the leaves lie in order within
/// `whole`, with no preprocessor directive between them.
std::optional<Outline> placed(Outline outline, const SyntaxNode& whole, int line) {
  pin::Expression& expression = outline.expression;
  unsigned at = whole.span.begin;
  const auto skips_to = [&](unsigned next) {
    return at <= next && !has_text(whole.file->code({at, next}), "#");
  };
  for (const SyntaxNode* leaf : outline.leaves) {
    if (leaf->file != whole.file || !skips_to(leaf->span.begin)) return std::nullopt;
    if (leaf->span.begin == leaf->span.end) return std::nullopt;
    expression.leaves.push_back(leaf->span);
    at = leaf->span.end;
  }
  if (!skips_to(whole.span.end)) return std::nullopt;
  expression.file = whole.file->path;
  expression.span = whole.span;
  expression.line = line;
  return outline;
}

class Outliner {
 public:
  Outliner(const SyntaxNode& root, const OutlineOptions& options)
      : root_(root), top_(root.stripped()), options_(options), line_(top_.line()) {}

  std::optional<Outline> run() {
    if (is_update(top_)) {
      if (&top_ != &root_ || !take_update()) return std::nullopt;
    } else if (!take_value()) {
      return std::nullopt;
    }
    const auto acting =
        std::count_if(out_.leaves.begin(), out_.leaves.end(),
                      [](const SyntaxNode* leaf) { return leaf->has_side_effects(); });
    out_.expression.ordered = acting > 1 && !is_call_with_own_order(top_);
    if (options_.single && out_.expression.generic.empty())
      out_.expression.generic = signature_.body;
    out_.expression.signature = signature_;
    return placed(out_, top_, line_);
  }

 private:
  bool take_update() {
    const SyntaxNode& target = top_.children[0].stripped();
    const std::string symbol = top_.symbol();
    const bool stepping = top_.children.size() == 1;
    Form& form = out_.expression.form;
    form = stepping && top_.span.begin == top_.children[0].span.begin ? Form::post_update
                                                                      : Form::update;
    if (has_no_address(target)) {
      if (form == Form::post_update || target.has_side_effects()) return false;
      form = Form::copied_update;
    }
    record(top_, *kind_of_symbol(symbol), symbol);
    add_leaf(target, form == Form::copied_update ? value_type(target.type) : spelling(target.type));
    signature_.result = value_type(target.type);
    signature_.body =
        fmt::format("p0 {} {}", symbol[0], stepping ? "1" : operand(top_.children[1]));
    if (options_.single) {
      out_.expression.generic = !stepping              ? "p0 " + symbol + " p1"
                                : form == Form::update ? symbol + "p0"
                                                       : "p0" + symbol;
    }
    return true;
  }

  bool take_value() {
    if (!is_arithmetic(root_.type) && !as_maths_call(root_)) return false;
    if (top_.kind == CXCursor_InitListExpr) return false;
    const auto operation = operation_text(top_);
    if (options_.single && !operation) return false;
    signature_.body = operation ? *operation : operand(top_);
    signature_.result = value_type(options_.single ? top_.type : root_.type);
    if (!options_.single) take_use();
    return out_.leaves.empty() && signature_.constants.empty()
               ? constant_matters()
               : !out_.expression.operations.empty();
  }

  void take_use() {
    if (options_.use == OutlineOptions::tested) {
      signature_.body += " != 0";
      signature_.result = "int";
    } else if (options_.use == OutlineOptions::widened) {
      signature_.body = fmt::format("({}){}", signature_.result, signature_.body);
      signature_.result = "double";
    } else if (!conversion_matters(top_.type, root_.type)) {
      return;
    }
    const bool test = options_.use == OutlineOptions::tested || root_.type.kind == CXType_Bool;
    out_.expression.operations.push_back({test ? Kind::compare : Kind::convert,
                                          "",
                                          value_type(top_.type),
                                          signature_.result,
                                          top_.span,
                                          {top_.span}});
  }

  /// Returns whether a constant expression can differ between builds. Every compiler folds a single
  /// operation on literals in the same way.
  bool constant_matters() {
    auto& operations = out_.expression.operations;
    const auto count = [&](auto... kinds) {
      return std::count_if(
          operations.begin(), operations.end(),
          [&](const pin::ScannedOperation& each) { return ((each.kind == kinds) || ...); });
    };
    const auto arithmetic = count(Kind::add, Kind::subtract, Kind::multiply, Kind::divide);
    if (count(Kind::maths_call, Kind::classify) > 0 || arithmetic > 1) return true;
    const bool negative_zero =
        count(Kind::negate) > 0 && signature_.body.find_first_of("123456789") == std::string::npos;
    if (negative_zero) return true;
    operations = {{Kind::literal, "", "double", "", top_.span}};
    return has_double_literal_ || arithmetic > 0;
  }

  /// Returns whether a call's result may depend on the order in which its arguments are evaluated.
  /// The compiler chooses that order, and pinning must not change it.
  static bool is_call_with_own_order(const SyntaxNode& node) {
    return node.kind == CXCursor_CallExpr && count_side_effects(node.children) > 1 &&
           has_foreign_call(node);
  }

  static bool has_foreign_call(const SyntaxNode& node) {
    if (node.kind == CXCursor_CallExpr && !as_maths_call(node)) return node.has_side_effects();
    return std::any_of(node.children.begin(), node.children.end(), has_foreign_call);
  }

  std::string operand(const SyntaxNode& written) {
    const SyntaxNode& node = written.stripped();
    if (options_.single) return add_leaf(node, parameter_type(node));
    if (const auto literal = literal_text(node)) {
      has_double_literal_ = has_double_literal_ || needs_double(node);
      return *literal;
    }
    if (node.file == top_.file && node.line() == line_ && !is_call_with_own_order(node)) {
      if (const auto text = operation_text(node)) return *text;
    }
    if (const auto name = constant(node)) return *name;
    return add_leaf(node, parameter_type(node));
  }

  std::optional<std::string> constant(const SyntaxNode& node) {
    if (options_.unchanging == nullptr) return std::nullopt;
    const auto value = known_value(node, *options_.unchanging, options_.files);
    if (!value) return std::nullopt;
    const std::string name = fmt::format("c{}", constants_++);
    signature_.constants += fmt::format("{} {} = {}; ", spelling(node.type), name, *value);
    return name;
  }

  static std::string parameter_type(const SyntaxNode& node) {
    return is_arithmetic(node.type) ? value_type(node.type) : spelling(node.type);
  }

  /// Adds a leaf and returns its name. A variable that occurs twice keeps one name, so that x - x
  /// stays x - x.
  std::string add_leaf(const SyntaxNode& node, const std::string& type) {
    out_.leaves.push_back(&node);
    signature_.parameters.push_back(type);
    const auto same = [&](const SyntaxNode* leaf) {
      return leaf == &node ||
             (!options_.single && node.kind == CXCursor_DeclRefExpr && leaf->kind == node.kind &&
              clang_isVolatileQualifiedType(node.type) == 0 &&
              name_of(leaf->cursor) == name_of(node.cursor) && leaf->file == node.file &&
              node.file != nullptr && node.file->code(leaf->span) == node.file->code(node.span));
    };
    return fmt::format(
        "p{}", std::find_if(out_.leaves.begin(), out_.leaves.end(), same) - out_.leaves.begin());
  }

  std::optional<std::string> operation_text(const SyntaxNode& node) {
    if (const auto call = as_maths_call(node)) return call_text(node, *call);
    if (!is_operation(node)) return std::nullopt;
    if (is_cast(node)) {
      if (options_.single) return std::nullopt;
      const SyntaxNode& source = node.children.back();
      out_.expression.operations.push_back({Kind::convert,
                                            "",
                                            value_type(source.stripped().type),
                                            value_type(node.type),
                                            node.span,
                                            {source.span}});
      return fmt::format("(({}){})", value_type(node.type), operand(source));
    }
    const std::string symbol = node.symbol();
    if (node.kind == CXCursor_UnaryOperator && symbol == "-") {
      record(node, Kind::negate, symbol);
      return "(-" + operand(node.children[0]) + ")";
    }
    const auto kind = kind_of_symbol(symbol);
    if (node.kind != CXCursor_BinaryOperator || !kind) return std::nullopt;
    record(node, *kind, symbol);
    const std::string left = operand(node.children[0]);
    return fmt::format("({} {} {})", left, symbol, operand(node.children[1]));
  }

  std::string call_text(const SyntaxNode& node, const MathsCall& call) {
    record(node, call.kind, call.name);
    Strings names;
    Strings arguments;
    for (auto argument = node.children.begin() + 1; argument != node.children.end(); ++argument) {
      names.push_back(operand(*argument));
      // Cast the argument, or C++ could choose another overload of the function's C name.
      const std::string type =
          call.common_type.empty() ? value_type(argument->type) : call.common_type;
      const bool converted =
          is_floating(argument->type) && value_type(argument->stripped().type) != type;
      arguments.push_back(converted ? fmt::format("({}){}", type, names.back()) : names.back());
    }
    if (options_.single)
      out_.expression.generic = fmt::format("{}({})", call.name, join(names, ", "));
    return fmt::format("{}({})", call.function, join(arguments, ", "));
  }

  void record(const SyntaxNode& node, Kind kind, const std::string& name) {
    pin::ScannedOperation operation{kind, name, value_type(node.type), "", node.span};
    const bool call = node.kind == CXCursor_CallExpr;
    for (auto child = node.children.begin() + (call ? 1 : 0); child != node.children.end();
         ++child) {
      operation.operands.push_back(child->span);
      if (!is_floating(node.type) && is_floating(child->type))
        operation.type = value_type(child->type);
    }
    out_.expression.operations.push_back(operation);
  }

  const SyntaxNode& root_;
  const SyntaxNode& top_;
  const OutlineOptions& options_;
  int line_;
  Outline out_;
  pin::Signature signature_;
  int constants_ = 0;
  bool has_double_literal_ = false;
};

}  // namespace

bool is_operation(const SyntaxNode& node) {
  if (node.kind == CXCursor_CallExpr) return as_maths_call(node).has_value();
  if (!is_arithmetic(node.type)) return false;
  if (is_cast(node)) {
    const CXType from = node.children.back().stripped().type;
    return is_arithmetic(from) && (is_floating(from) || is_floating(node.type));
  }
  if (node.kind != CXCursor_BinaryOperator && node.kind != CXCursor_UnaryOperator &&
      node.kind != CXCursor_CompoundAssignOperator) {
    return false;
  }
  const auto& operands = node.children;
  return std::all_of(operands.begin(), operands.end(),
                     [](const SyntaxNode& each) { return is_arithmetic(each.type); }) &&
         std::any_of(operands.begin(), operands.end(),
                     [](const SyntaxNode& each) { return is_floating(each.type); });
}

std::optional<Outline> outline(const SyntaxNode& root, const OutlineOptions& options) {
  if (root.stripped().file == nullptr) return std::nullopt;
  return Outliner(root, options).run();
}

std::optional<Outline> outline(const SyntaxNode& call, const LibraryCall& library) {
  if (call.file == nullptr) return std::nullopt;
  Outline found{{.form = Form::library, .signature = library.signature}, library.arguments};
  pin::ScannedOperation operation{library.kind, library.name, library.type, "", call.span};
  for (const SyntaxNode* argument : library.arguments) operation.operands.push_back(argument->span);
  found.expression.operations = {operation};
  const bool infix = library.name.starts_with("operator") && call.children.size() > 1;
  return placed(found, call, call.file->line_at((infix ? call.children[1] : call).span.begin));
}

bool make_single_operation(pin::Expression& call) {
  const pin::ScannedOperation& operation = call.operations.front();
  if (!operation.type.starts_with("std::complex") || operation.kind == Kind::library) return false;
  pin::Signature& signature = call.signature;
  const auto by_value = [](std::string& type) {
    if (type.starts_with("const ")) type.erase(0, std::string_view("const ").size());
    if (type.ends_with(" &")) type.resize(type.size() - 2);
  };
  std::for_each(signature.parameters.begin(), signature.parameters.end(), by_value);
  by_value(signature.result);
  const bool updates = operation.kind != Kind::compare && operation.name.ends_with('=');
  call.form = updates ? Form::update : Form::value;
  call.generic = signature.body;
  if (updates) {
    const char symbol = operation.name[operation.name.size() - 2];
    signature.body = fmt::format("p0 {} p1", symbol);
    call.generic = fmt::format("p0 {}= p1", symbol);
  }
  return true;
}

}  // namespace fpmatrix::sites
