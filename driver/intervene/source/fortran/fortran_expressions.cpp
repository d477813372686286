#include "driver/intervene/source/fortran/fortran_expressions.hpp"

#include <fmt/format.h>

namespace fpmatrix::fortran {
namespace {

using Kind = Token::Kind;

/// Returns whether a compiler may vectorise, fold or approximate this intrinsic, unless a call
/// hides its first argument.
bool is_computing_intrinsic(std::string_view name) {
  static const auto names = split(
      "sum product dot_product matmul norm2 maxval minval sqrt exp log log10 alog alog10 sin cos "
      "tan asin acos atan atan2 sinh cosh tanh erf erfc hypot asinh acosh atanh",
      ' ');
  return contains(names, name) || (name.starts_with('d') && contains(names, name.substr(1)));
}

bool opens(const Token& token) {
  return token.kind == Kind::symbol && (token.lower == "(" || token.lower == "[");
}

/// Returns the positions of the symbols outside all brackets that pass the test.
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

/// Returns whether the tokens are an integer, with at most brackets and signs around it.
bool is_whole_number(TokenSpan tokens) {
  if (tokens.size() <= 1) return !tokens.empty() && is_integer(tokens[0]);
  if (tokens[0].lower == "-" || tokens[0].lower == "+") return is_whole_number(tokens.subspan(1));
  return tokens[0].lower == "(" && group_length(tokens) == tokens.size() &&
         is_whole_number(tokens.subspan(1, tokens.size() - 2));
}

/// Returns whether the expression is safe to evaluate twice. A name followed by brackets may be a
/// function with side effects, unless the brackets hold a range.
bool is_repeatable(TokenSpan tokens) {
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    const std::string& name = tokens[at].lower;
    if (tokens[at].kind != Kind::name || tokens[at + 1].lower != "(") continue;
    const TokenSpan inside = tokens.subspan(at + 2, group_length(tokens.subspan(at + 1)) - 2);
    if (positions_of(inside, {":"}).empty() && name != "abs" && !is_computing_intrinsic(name)) {
      return false;
    }
  }
  return true;
}

class ExpressionWriter {
 public:
  ExpressionWriter(const PinStyle& style, const OwnNames& own_names)
      : style_(style), own_names_(own_names) {}

  /// Pins an expression that is used only for its value, so that a switch can select it at run
  /// time.
  [[nodiscard]] std::string value(TokenSpan tokens) const {
    std::string pinned = list(tokens);
    std::string original = spelled(tokens);
    if (!style_.switch_id || !has_text(pinned, "fpm_")) return pinned;
    // Newer gfortrans evaluate both values of `merge`, and a call such as rand() must happen once.
    if (has_text(original, "()")) return original;
    return fmt::format("merge({},{},fpm_is_on({}_4)/=0)", original, pinned, *style_.switch_id);
  }

  /// Pins call arguments or the items of an output list. An item that could be a variable stays
  /// one.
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

  /// Pins the contents of brackets, splitting at each token of lower precedence than a comparison.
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

  /// Pins arithmetic. It splits at the last operator of the lowest precedence, because operators
  /// are left-associative.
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
    return power(arithmetic(tokens.first(found[0])), tokens.subspan(found[0] + 1));
  }

  [[nodiscard]] std::string power(const std::string& base, TokenSpan exponent) const {
    std::string text = arithmetic(exponent);
    if (is_whole_number(exponent)) {
      // The kind is written out, because -fdefault-integer-8 changes the default.
      return fmt::format("fpm_pow({},{})", base, text.insert(text.find_last_not_of(')') + 1, "_4"));
    }
    // A name may be a constant. An integer one must stay visible to the compiler, because every
    // build turns that power into multiplications. The division by 2 tells a real from an integer.
    const bool is_name = exponent.size() == 1 && exponent[0].kind == Kind::name;
    return fmt::format("fpm_keep(fpm_keep({})**{})", base,
                       is_name ? fmt::format("merge(fpm_keep({0}),{0},({0}*0+1)/2/=0)", text)
                               : "fpm_keep(" + text + ")");
  }

  [[nodiscard]] std::string primary(TokenSpan tokens) const {
    std::string text;
    for (std::size_t at = 0, length = 0; at < tokens.size(); at += length) {
      length = group_length(tokens.subspan(at));
      const TokenSpan group = tokens.subspan(at, length);
      // An array constructor is enclosed in "[ ]" or in "(/ /)".
      const std::size_t edge = length > 3 && group[1].lower == "/" ? 2 : 1;
      if (length <= 2 || (at > 0 && group[0].lower == "[")) {
        text += spelled(group);
      } else if (at == 0) {
        text += spelled(group.first(edge)) + list(group.subspan(edge, length - 2 * edge)) +
                spelled(group.last(edge));
      } else if (const TokenSpan inside = group.subspan(1, length - 2); at > 1) {
        text += "(" + call_arguments("", inside) + ")";
      } else {
        text = call(tokens[0], inside);
      }
    }
    const bool tests_nan = tokens[0].lower == "isnan" && style_.with_comparisons;
    return tests_nan ? "fpm_" + text : text;
  }

  [[nodiscard]] std::string call(const Token& callee, TokenSpan tokens) const {
    const std::string name = own_names_.contains(callee.lower) ? "" : callee.lower;
    const std::size_t count = positions_of(tokens, {","}).size() + 1;
    if ((name == "dot_product" || name == "matmul") && count == 2 &&
        positions_of(tokens, {"="}).empty()) {
      return "fpm_" + name + "(" + call_arguments("", tokens) + ")";
    }
    // A compiler would unroll and reorder a short sum. A mask on each term prevents that.
    const bool takes_mask = (name == "sum" || name == "product") && count == 1 &&
                            positions_of(tokens, {"=", ":"}).empty() && is_repeatable(tokens);
    return fmt::format("{}({}{})", callee.spelling, call_arguments(callee.lower, tokens),
                       takes_mask ? ",mask=fpm_true(" + spelled(tokens) + ")" : "");
  }

  /// Pins arguments or subscripts. Without the declarations, a function call cannot be told from an
  /// array reference.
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
  const OwnNames& own_names_;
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

std::size_t group_length(TokenSpan tokens) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += opens(tokens[at]) ? 1 : tokens[at].lower == ")" || tokens[at].lower == "]" ? -1 : 0;
    if (depth <= 0) return at + 1;
  }
  return tokens.size();
}

bool is_assignment(TokenSpan statement) {
  const auto equals = positions_of(statement, {"="});
  if (equals.size() != 1 || !positions_of(statement, {",", "::"}).empty()) return false;
  for (std::size_t at = 1; at < equals[0]; at += group_length(statement.subspan(at))) {
    if (statement[at].kind != Kind::symbol && statement[at - 1].lower != "%") return false;
  }
  return equals[0] > 0;
}

std::string pinned_statement(TokenSpan statement, const PinStyle& style,
                             const OwnNames& own_names) {
  if (statement.size() < 3) return spelled(statement);
  const ExpressionWriter writer(style, own_names);
  const std::string& word = statement[0].lower;
  const auto keeping = [&](std::size_t count) { return spelled(statement.first(count)) + " "; };
  const auto then_statement = [&](std::size_t count) {
    return keeping(count) + pinned_statement(statement.subspan(count), style, own_names);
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
  if (contains(Strings{"if", "elseif", "while", "dowhile", "where", "elsewhere"}, word) &&
      after_group > 3) {
    return keeping(2) + writer.value(statement.subspan(2, after_group - 3)) + ") " +
           pinned_statement(statement.subspan(after_group), style, own_names);
  }
  const auto commas = positions_of(statement, {","});
  if (word == "write" || (word == "print" && !commas.empty())) {
    const std::size_t count = word == "write" ? after_group : commas[0] + 1;
    return keeping(count) + writer.arguments(statement.subspan(count));
  }
  // Fixed form needs no blank after CALL.
  const auto brackets = positions_of(statement, {"("});
  if (word.starts_with("call") && statement.back().lower == ")" && !brackets.empty() &&
      positions_of(statement, {"=>"}).empty()) {
    const std::size_t count = brackets.back() + 1;
    return keeping(count) +
           writer.arguments(statement.subspan(count, statement.size() - count - 1)) + ")";
  }
  return spelled(statement);
}

}  // namespace fpmatrix::fortran
