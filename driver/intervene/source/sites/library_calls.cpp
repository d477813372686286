#include <fmt/format.h>

#include <algorithm>

#include "driver/intervene/source/sites/calls.hpp"

namespace fpmatrix::sites {
namespace {

bool is_nameable(CXType written) {
  const CXType type = clang_getCanonicalType(written);
  const CXType pointee = clang_getPointeeType(type);
  if (pointee.kind != CXType_Invalid) return is_nameable(pointee);
  if (type.kind != CXType_Record && type.kind != CXType_Enum) {
    return is_arithmetic(type) || type.kind == CXType_Void;
  }
  if (!is_system(clang_getTypeDeclaration(type))) return false;
  for (int index = 0; index < clang_Type_getNumTemplateArguments(type); ++index) {
    const CXType argument = clang_Type_getTemplateArgumentAsType(type, index);
    if (argument.kind != CXType_Invalid && !is_nameable(argument)) return false;
  }
  return true;
}

bool is_operator(const std::string& name) {
  return name.starts_with("operator");
}

/// Returns the call's arguments. libclang lists an operator's left operand first, and a method's
/// object under its callee.
std::vector<const SyntaxNode*> arguments_of(const SyntaxNode& call, CXCursor callee) {
  std::vector<const SyntaxNode*> arguments;
  const SyntaxNode& first = call.children[0];
  const bool infix = is_operator(name_of(callee));
  if (infix) {
    arguments.push_back(&first);
  } else if (callee.kind == CXCursor_CXXMethod) {
    if (first.kind != CXCursor_MemberRefExpr || first.children.size() != 1) return {};
    arguments.push_back(first.children.data());
  }
  for (std::size_t index = infix ? 2 : 1; index < call.children.size(); ++index) {
    const SyntaxNode& argument = call.children[index];
    // A default argument has no source location.
    if (argument.file != nullptr) arguments.push_back(&argument);
  }
  return arguments;
}

std::string body_of(const SyntaxNode& call, const std::string& name, bool method, Strings operands,
                    bool by_pointer) {
  if (!method && !is_operator(name)) {
    const SyntaxNode& callee = call.children[0];
    const std::string_view written = callee.span.of(callee.file->text);
    const auto explicit_arguments = written.substr(std::min(written.find('<'), written.size()));
    return fmt::format("std::{}{}({})", name, explicit_arguments, join(operands, ", "));
  }
  const std::string first = operands.front();
  operands.erase(operands.begin());
  const std::string rest = join(operands, ", ");
  if (!is_operator(name))
    return fmt::format("{}{}{}({})", first, by_pointer ? "->" : ".", name, rest);
  const std::string symbol = name.substr(std::string_view("operator").size());
  if (symbol == "()" || symbol == "[]") return first + symbol[0] + rest + symbol[1];
  return rest.empty() ? symbol + first : fmt::format("{} {} {}", first, symbol, rest);
}

pin::Kind kind_of_call(const std::string& name, const std::string& type) {
  if (!has_text(type, "std::complex")) return pin::Kind::library;
  if (name.starts_with("operator+")) return pin::Kind::add;
  if (name.starts_with("operator-")) return pin::Kind::subtract;
  if (name.starts_with("operator*")) return pin::Kind::multiply;
  if (name.starts_with("operator/")) return pin::Kind::divide;
  return is_operator(name) ? pin::Kind::compare : pin::Kind::maths_call;
}

/// Returns the floating-point type that a call computes with, or "" if it has none.
std::string number_type_in(const pin::Signature& signature) {
  const std::string types = signature.result + join(signature.parameters, " ");
  if (has_text(types, "chrono")) return "";  // Timings are noise.
  for (const char* type : {"std::complex<long double>", "std::complex<double>",
                           "std::complex<float>", "long double", "double", "float"}) {
    if (has_text(types, type)) return type;
  }
  return "";
}

}  // namespace

bool LibraryCalls::computes(const SyntaxNode& node) {
  const auto floating = [](const SyntaxNode& child) { return is_floating(child.type); };
  if (std::any_of(node.children.begin(), node.children.end(), floating)) {
    if (node.kind == CXCursor_CompoundAssignOperator || as_maths_call(node)) return true;
    if (node.kind == CXCursor_BinaryOperator && node.symbol() != "=") return true;
    if (node.symbol() == "-") return true;
  }
  if (node.kind == CXCursor_CallExpr && function_computes(clang_getCursorReferenced(node.cursor))) {
    return true;
  }
  return std::any_of(node.children.begin(), node.children.end(),
                     [this](const SyntaxNode& child) { return computes(child); });
}

bool LibraryCalls::function_computes(CXCursor function) {
  const CXCursor definition = clang_getCursorDefinition(function);
  if (!is_function(definition.kind)) return false;
  const void* const key = definition.data[0];
  if (const auto [entry, added] = known_.try_emplace(key, false); !added) return entry->second;
  const bool answer = computes(files_.tree(definition));
  known_[key] = answer;
  return answer;
}

std::optional<LibraryCall> LibraryCalls::recognise(const SyntaxNode& call) {
  if (call.kind != CXCursor_CallExpr || call.children.empty()) return std::nullopt;
  const CXCursor callee = clang_getCursorReferenced(call.cursor);
  const bool method = callee.kind == CXCursor_CXXMethod;
  if (!method && callee.kind != CXCursor_FunctionDecl) return std::nullopt;
  if (!is_in_std(callee) || call.children[0].file == nullptr) return std::nullopt;

  LibraryCall found{.name = name_of(callee), .arguments = arguments_of(call, callee)};
  const CXType type = clang_getCursorType(callee);
  if (found.arguments.empty() || !is_nameable(clang_getResultType(type))) return std::nullopt;
  const bool by_pointer = method && found.arguments[0]->type.kind == CXType_Pointer;
  Strings operands;
  for (unsigned index = 0; index < found.arguments.size(); ++index) {
    const bool object = method && index == 0;
    const CXType parameter =
        object ? found.arguments[0]->type : clang_getArgType(type, index - (method ? 1 : 0));
    if (!is_nameable(parameter)) return std::nullopt;
    const std::string name = spelling(parameter);
    if (object && !by_pointer) {  // Only a const reference also binds to a temporary.
      found.signature.parameters.push_back((name.starts_with("const ") ? "" : "const ") + name +
                                           " &");
      operands.push_back(fmt::format("const_cast<{} &>(p0)", name));
      continue;
    }
    found.signature.parameters.push_back(name);
    operands.push_back(name.ends_with("&&") ? fmt::format("static_cast<{}>(p{})", name, index)
                                            : fmt::format("p{}", index));
  }
  found.signature.result = spelling(clang_getResultType(type));
  found.type = number_type_in(found.signature);
  if (found.type.empty() || !function_computes(callee)) return std::nullopt;
  found.signature.body = body_of(call, found.name, method, operands, by_pointer);
  found.kind = kind_of_call(found.name, found.type);
  return found;
}

}  // namespace fpmatrix::sites
