#include "driver/intervene/source/fortran_expressions.hpp"

#include <fmt/format.h>

#include <map>

namespace fpmatrix::fortran {
namespace {

using Kind = Token::Kind;

const std::map<std::string, std::string> arithmetic_names{
    {"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"/", "div"}};
const std::map<std::string, std::string> comparison_names{
    {"==", "eq"},   {"/=", "ne"},   {"<", "lt"},    {"<=", "le"},   {">", "gt"},    {">=", "ge"},
    {".eq.", "eq"}, {".ne.", "ne"}, {".lt.", "lt"}, {".le.", "le"}, {".gt.", "gt"}, {".ge.", "ge"}};

/// The intrinsics that a compiler may vectorise, fold or approximate, unless a call hides their
/// first argument.
bool is_computing_intrinsic(std::string_view name) {
  static const auto names = split(
      "sum product dot_product matmul norm2 maxval minval sqrt exp log log10 alog alog10 sin cos "
      "tan asin acos atan atan2 sinh cosh tanh erf erfc hypot",
      ' ');
  return contains(names, name) || (name.starts_with('d') && contains(names, name.substr(1)));
}

bool opens(const Token& token) {
  return token.kind == Kind::symbol && (token.lower == "(" || token.lower == "[");
}

/// The number of tokens in the first one's brackets, with the brackets; or 1.
std::size_t group_length(TokenSpan tokens) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += opens(tokens[at]) ? 1 : tokens[at].lower == ")" || tokens[at].lower == "]" ? -1 : 0;
    if (depth <= 0) return at + 1;
  }
  return tokens.size();
}

/// The positions outside all brackets at which the test holds.
template <class Test>
std::vector<std::size_t> outer_positions(TokenSpan tokens, const Test& test) {
  std::vector<std::size_t> positions;
  for (std::size_t at = 0; at < tokens.size(); at += group_length(tokens.subspan(at))) {
    if (tokens[at].kind == Kind::symbol && test(at)) positions.push_back(at);
  }
  return positions;
}

std::vector<std::size_t> positions_of(TokenSpan tokens, const Strings& symbols) {
  return outer_positions(tokens,
                         [&](std::size_t at) { return contains(symbols, tokens[at].lower); });
}

bool is_integer(const Token& token) {
  return token.lower.find_first_not_of("0123456789") == std::string::npos;
}

class ExpressionWriter {
 public:
  explicit ExpressionWriter(const PinStyle& style) : style_(style) {}

  /// An expression whose value is used, and so can be chosen at run time.
  [[nodiscard]] std::string value(TokenSpan tokens) const {
    std::string pinned = list(tokens);
    const std::string original = spelled(tokens);
    if (!style_.switch_id || !has_text(pinned, "fpm_")) return pinned;
    return fmt::format("merge({},{},fpm_is_on({})/=0)", original, pinned, *style_.switch_id);
  }

  /// Arguments or the items of an output list. One that could be a variable stays one.
  [[nodiscard]] std::string arguments(TokenSpan tokens) const {
    return separated(tokens, positions_of(tokens, {",", "="}), [&](TokenSpan item) {
      if (!positions_of(item, {"+", "-", "*", "/", "**"}).empty()) return value(item);
      return style_.switch_id ? spelled(item) : list(item);
    });
  }

 private:
  template <class Write>
  static std::string separated(TokenSpan tokens, const std::vector<std::size_t>& separators,
                               const Write& write) {
    std::string text;
    std::size_t start = 0;
    for (const std::size_t at : separators) {
      text += write(tokens.subspan(start, at - start)) + " " + tokens[at].spelling + " ";
      start = at + 1;
    }
    return text + write(tokens.subspan(start));
  }

  /// Anything that stands in brackets: it is split at whatever binds less than a comparison.
  [[nodiscard]] std::string list(TokenSpan tokens) const {
    const auto separators = outer_positions(tokens, [&](std::size_t at) {
      const std::string& symbol = tokens[at].lower;
      return contains(Strings{",", ":", "::", "=", "=>", "//"}, symbol) ||
             (symbol.starts_with('.') && !comparison_names.contains(symbol));
    });
    return separated(tokens, separators, [&](TokenSpan item) { return comparison(item); });
  }

  [[nodiscard]] std::string comparison(TokenSpan tokens) const {
    const auto found = outer_positions(
        tokens, [&](std::size_t at) { return comparison_names.contains(tokens[at].lower); });
    const bool of_texts = std::any_of(tokens.begin(), tokens.end(),
                                      [](const Token& token) { return token.kind == Kind::text; });
    if (found.size() != 1 || !style_.with_comparisons || of_texts) {
      return separated(tokens, found, [&](TokenSpan side) { return arithmetic(side); });
    }
    return fmt::format("fpm_{}({},{})", comparison_names.at(tokens[found[0]].lower),
                       arithmetic(tokens.first(found[0])),
                       arithmetic(tokens.subspan(found[0] + 1)));
  }

  /// Splits at the last of the operators that bind least, as they group from the left.
  [[nodiscard]] std::string arithmetic(TokenSpan tokens) const {
    if (tokens.size() <= 1) return spelled(tokens);
    const auto binary = [&](const Strings& symbols) {
      return outer_positions(tokens, [&](std::size_t at) {
        return at > 0 && contains(symbols, tokens[at].lower) &&
               !contains(Strings{"+", "-", "*", "/", "**"}, tokens[at - 1].lower);
      });
    };
    auto found = binary({"+", "-"});
    const bool is_signed = tokens[0].lower == "+" || tokens[0].lower == "-";
    if (found.empty() && is_signed) return tokens[0].spelling + arithmetic(tokens.subspan(1));
    if (found.empty()) found = binary({"*", "/"});
    if (!found.empty()) {
      return fmt::format("fpm_{}({},{})", arithmetic_names.at(tokens[found.back()].lower),
                         arithmetic(tokens.first(found.back())),
                         arithmetic(tokens.subspan(found.back() + 1)));
    }
    found = binary({"**"});
    if (found.empty()) return primary(tokens);
    // A whole exponent that the compiler knows becomes multiplications in every build.
    const TokenSpan exponent = tokens.subspan(found[0] + 1);
    const bool is_real =
        exponent.size() != 1 || (exponent[0].kind == Kind::number && !is_integer(exponent[0]));
    return fmt::format("fpm_keep(fpm_keep({})**{}({}))", arithmetic(tokens.first(found[0])),
                       is_real ? "fpm_keep" : "", arithmetic(exponent));
  }

  [[nodiscard]] std::string primary(TokenSpan tokens) const {
    std::string text;
    for (std::size_t at = 0, length = 0; at < tokens.size(); at += length) {
      length = group_length(tokens.subspan(at));
      const bool is_constructor = length > 2 && tokens[at + 1].lower == "/";
      if (length <= 2 || tokens[at].lower != "(" || is_constructor) {
        text += spelled(tokens.subspan(at, length));
      } else if (at == 0) {
        text += "(" + list(tokens.subspan(1, length - 2)) + ")";
      } else {
        text +=
            "(" + call_arguments(tokens[at - 1].lower, tokens.subspan(at + 1, length - 2)) + ")";
      }
    }
    const bool tests_nan = tokens[0].lower == "isnan" && style_.with_comparisons;
    return tests_nan ? "fpm_" + text : text;
  }

  /// Without declarations, a function's arguments cannot be told from an array's subscripts.
  [[nodiscard]] std::string call_arguments(const std::string& name, TokenSpan tokens) const {
    return separated(tokens, positions_of(tokens, {","}), [&](TokenSpan item) {
      if (item.data() == tokens.data() && is_computing_intrinsic(name) &&
          positions_of(item, {"=", ":"}).empty()) {
        return "fpm_keep(" + list(item) + ")";
      }
      const bool is_offset =
          item.size() == 3 && is_integer(item[2]) && (item[1].lower == "+" || item[1].lower == "-");
      return is_offset ? spelled(item) : list(item);
    });
  }

  const PinStyle& style_;
};

struct NumberType {
  const char* name;
  const char* declaration;
  int family;  ///< An operation's result has the higher family: integer, real or complex.
  int kind;
};
constexpr std::array<NumberType, 8> number_types{{{"i4", "integer(4)", 0, 4},
                                                  {"i8", "integer(8)", 0, 8},
                                                  {"r4", "real(4)", 1, 4},
                                                  {"r8", "real(8)", 1, 8},
                                                  {"r10", "real(10)", 1, 10},
                                                  {"r16", "real(16)", 1, 16},
                                                  {"c4", "complex(4)", 2, 4},
                                                  {"c8", "complex(8)", 2, 8}}};

std::string result_type(const NumberType& a, const NumberType& b) {
  const bool one_is_integer = (a.family == 0) != (b.family == 0);
  const int kind = one_is_integer ? (a.family == 0 ? b : a).kind : std::max(a.kind, b.kind);
  constexpr std::array families{"integer", "real", "complex"};
  return fmt::format("{}({})", families.at(std::max(a.family, b.family)), kind);
}

class ModuleWriter {
 public:
  void add(const std::string& generic, const std::string& result, const std::string& value,
           const NumberType& a, const NumberType* b = nullptr) {
    const std::string name = fmt::format("fpm_{}_{}{}", generic, a.name, b ? b->name : "");
    interfaces_ +=
        fmt::format("interface fpm_{}\nmodule procedure {}\nend interface\n", generic, name);
    procedures_ += fmt::format(
        "elemental function {}(a{}) result(r)\n{}, intent(in) :: a\n{}{} :: r\nr = {}\nend "
        "function\n",
        name, b ? ", b" : "", a.declaration,
        b ? fmt::format("{}, intent(in) :: b\n", b->declaration) : "", result, value);
  }

  [[nodiscard]] std::string text() const {
    return R"(module fpm_pins
interface
pure integer(4) function fpm_is_on(id) bind(c)
integer(4), value :: id
end function
end interface
)" + interfaces_ +
           "contains\n" + procedures_ + "end module\n";
  }

 private:
  std::string interfaces_;
  std::string procedures_;
};

}  // namespace

std::string spelled(TokenSpan tokens) {
  const auto is_word = [](const Token& token) {
    return token.kind == Kind::name || token.kind == Kind::number || token.lower.starts_with('.');
  };
  std::string text;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (at > 0 && is_word(tokens[at]) && is_word(tokens[at - 1])) text += ' ';
    text += tokens[at].spelling;
  }
  return text;
}

bool is_assignment(TokenSpan statement) {
  const auto equals = positions_of(statement, {"="});
  if (equals.size() != 1 || !positions_of(statement, {",", "::"}).empty()) return false;
  for (std::size_t at = 1; at < equals[0]; at += group_length(statement.subspan(at))) {
    if (statement[at].kind != Kind::symbol && statement[at - 1].lower != "%") return false;
  }
  return equals[0] > 0;
}

std::string pinned_statement(TokenSpan statement, const PinStyle& style) {
  if (statement.size() < 3) return spelled(statement);
  const ExpressionWriter writer(style);
  const std::string& word = statement[0].lower;
  const auto keeping = [&](std::size_t count) { return spelled(statement.first(count)) + " "; };
  const auto then_statement = [&](std::size_t count) {
    return keeping(count) + pinned_statement(statement.subspan(count), style);
  };
  if (statement[0].kind == Kind::number) return then_statement(1);
  if (is_assignment(statement)) {
    const std::size_t count = positions_of(statement, {"="})[0] + 1;
    return keeping(count) + writer.value(statement.subspan(count));
  }
  if (statement[1].lower == ":") return then_statement(2);
  if (word == "else" || word == "do") return then_statement(1);
  const std::size_t after_group = 1 + group_length(statement.subspan(1));
  if (word == "forall") return then_statement(after_group);
  if (contains(Strings{"if", "elseif", "while", "dowhile", "where"}, word) && after_group > 3) {
    return keeping(2) + writer.value(statement.subspan(2, after_group - 3)) + ") " +
           pinned_statement(statement.subspan(after_group), style);
  }
  const auto commas = positions_of(statement, {","});
  if (word == "write" || (word == "print" && !commas.empty())) {
    const std::size_t count = word == "write" ? after_group : commas[0] + 1;
    return keeping(count) + writer.arguments(statement.subspan(count));
  }
  if (word == "call" && statement.back().lower == ")") {
    const std::size_t count = positions_of(statement, {"("}).back() + 1;
    return keeping(count) +
           writer.arguments(statement.subspan(count, statement.size() - count - 1)) + ")";
  }
  return spelled(statement);
}

std::string pins_module(bool with_comparisons) {
  ModuleWriter module;
  for (const NumberType& a : number_types) {
    module.add("keep", a.declaration, "a", a);
    if (a.family == 1 && with_comparisons) module.add("isnan", "logical", "isnan(a)", a);
    for (const NumberType& b : number_types) {
      // The wide kinds seldom meet complex numbers, and each function takes time to compile.
      if (a.family + b.family == 3 && std::max(a.kind, b.kind) > 8) continue;
      for (const auto& [symbol, name] : arithmetic_names) {
        module.add(name, result_type(a, b), "a " + symbol + " b", a, &b);
      }
      for (const auto& [symbol, name] : comparison_names) {
        if (!with_comparisons || symbol[0] == '.' || a.family == 2 || b.family == 2) continue;
        module.add(name, "logical", "a " + symbol + " b", a, &b);
      }
    }
  }
  return module.text();
}

}  // namespace fpmatrix::fortran
