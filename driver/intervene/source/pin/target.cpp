#include "driver/intervene/source/pin/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace fpmatrix::pin {
namespace {

/// Returns whether one pair of parentheses encloses the whole text.
bool is_bracketed(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth == 0) return at > 0 && at + 1 == text.size();
  }
  return false;
}

}  // namespace

bool PatchTarget::is_real() const {
  return contains(Strings{"float", "double", "long double"}, operation.type);
}

bool PatchTarget::is_update() const {
  return pin.expression.form != Form::value && !pin.is_library() &&
         operation.span == pin.expression.span;
}

std::string PatchTarget::helper(std::string name) const {
  const fs::path file = pin.expression.file;
  if (has_text(file.extension().string(), "h")) {
    name += "_" + std::regex_replace(file.stem().string(), std::regex("[^A-Za-z0-9]"), "_");
  }
  return std::regex_search(std::string(draft.text(file)), std::regex("\\b" + name + "\\b"))
             ? "fp_" + name
             : name;
}

std::string PatchTarget::qualifiers() const {
  return scope().device ? "static __host__ __device__ inline" : "static inline";
}

void PatchTarget::declare(const std::string& lines) const {
  draft.declare(scope().outermost_file, scope().outermost, lines);
}

void PatchTarget::replace(Span span, const std::string& with) const {
  draft.replace(pin.expression.file, span, with);
}

void PatchTarget::wrap(Span span, const std::string& function) const {
  // Reuse existing parentheses for the call.
  for (const ScannedOperation& other : pin.expression.operations) {
    for (const Span operand : other.operands) {
      if (operand == Span{span.begin - 1, span.end + 1} && is_bracketed(text(operand)))
        span = operand;
    }
  }
  const bool bracketed = is_bracketed(text(span));
  const bool joins_word =
      span.begin > 0 &&
      std::isalpha(static_cast<unsigned char>(text({span.begin - 1, span.begin})[0])) != 0;
  draft.wrap(pin.expression.file, span, (joins_word ? " " : "") + function + (bracketed ? "" : "("),
             bracketed ? "" : ")");
}

void PatchTarget::call_instead(const std::string& function) const {
  if (operation.operands.size() != 2) return;
  const Span between{operation.operands[0].end, operation.operands[1].begin};
  const bool assigns = has_text(text(between), "=");
  draft.wrap(pin.expression.file, operation.span, assigns ? "" : function + "(", ")");
  replace(between,
          assigns ? fmt::format(" = {}({}, ", function, text(operation.operands[0])) : ", ");
}

void PatchTarget::rename_callee(const std::string& function) const {
  const auto length = static_cast<unsigned>(text(operation.span).find('('));
  replace({operation.span.begin, operation.span.begin + length}, function);
}

std::string PatchTarget::storing_function() const {
  const std::string& type = operation.type;
  const bool generic = scope().in_template;
  std::string name = helper(generic || type == "double" ? "stored"
                            : type == "float"           ? "storedf"
                                                        : "storedl");
  declare(fmt::format("{0}{1} {2} {3}({2} x) {{ volatile {2} v = x; return v; }}\n",
                      generic ? "template <class T> " : "", qualifiers(), generic ? "T" : type,
                      name));
  return name;
}

void PatchTarget::store(Span span) const {
  if (is_real()) wrap(span, storing_function());
}

void PatchTarget::store_result() const {
  if (!is_update()) return store(operation.span);
  if (operation.operands.size() != 2 || !is_real()) return;
  const Span right = operation.operands[1];
  const auto& all = pin.expression.operations;
  const bool binds_loosely =
      std::any_of(all.begin(), all.end(),
                  [&](const ScannedOperation& other) {
                    const bool sum = other.kind == Kind::add || other.kind == Kind::subtract;
                    return other.span == right && (sum || is({Kind::multiply, Kind::divide}));
                  }) ||
      has_text(text(right), "?") || has_text(text(right), "=");
  replace({operation.operands[0].end, right.begin},
          fmt::format(" = {}({} {} {}", storing_function(), text(operation.operands[0]),
                      operation.name[0], binds_loosely ? "(" : ""));
  draft.wrap(pin.expression.file, operation.span, "", binds_loosely ? "))" : ")");
}

void PatchTarget::store_operands() const {
  const bool only_first =
      contains(split("frexp frexpf modf modff sincos sincosf", ' '), operation.name);
  for (std::size_t index = is_update() ? 1 : 0; index < operation.operands.size(); ++index) {
    if (index == 0 || !only_first) store(operation.operands[index]);
  }
}

}  // namespace fpmatrix::pin
