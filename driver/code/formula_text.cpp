#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "driver/code/formula.hpp"

namespace fpmatrix::code {
namespace {

/// A common subexpression that is longer than this is assigned to a temporary.
constexpr std::size_t longest_repeat = 20;

/// A node's text. The sign is kept separately, so that a sum can show it as a subtraction.
struct Written {
  std::string text;
  bool negative = false;
  int rank = 0;  ///< In a sum, variables come first and constants last.
  [[nodiscard]] std::string signed_text() const { return negative ? "-" + text : text; }
};

bool precedes(const Written& a, const Written& b) {
  return std::tuple(a.rank, a.text.size(), a.text) < std::tuple(b.rank, b.text.size(), b.text);
}

class FormulaWriter {
 public:
  FormulaWriter(const Formula& formula, TermFormat plain)
      : formula_(formula), uses_(formula.nodes.size()), fusible_(uses_.size()), plain_(plain) {
    for (const int result : formula.results) ++uses_[result];
    for (const Node& node : formula.nodes) {
      for (int operand : node.operands) {
        ++uses_[operand];
        if (formula.nodes[operand].kind == TermKind::negate)
          operand = formula.nodes[operand].operands[0];
        if (node.kind == TermKind::add && node.may_fuse && formula.nodes[operand].may_fuse)
          fusible_[operand] = true;
      }
    }
  }

  Strings write(const Strings& targets) {
    for (std::size_t at = 0; at < targets.size(); ++at) {
      const std::string text = node(formula_.results[at]).signed_text();
      assignments_.push_back(fmt::format("{} = {}", targets[at], text));
    }
    append(temporaries_, assignments_);
    return temporaries_;
  }

 private:
  Written node(int number) {
    if (const auto known = written_.find(number); known != written_.end()) return known->second;
    Written written = spell(number);
    const Node& own = formula_.nodes[number];
    if (uses_[number] > 1 && !own.operands.empty() && written.text.size() > longest_repeat) {
      const std::string name = fmt::format("t{}", temporaries_.size() + 1);
      temporaries_.push_back(fmt::format("{} = {}", name, written.text));
      written.text = name;
    }
    return written_[number] = written;
  }

  /// Returns `name` ("rn" or "fma") with suffixes for the node's rounding, such as the width of its
  /// format if that differs from the data's.
  [[nodiscard]] std::string rounding(std::string name, int number) const {
    const Node& own = formula_.nodes[number];
    if (own.format != plain_) {
      name +=
          own.format == TermFormat::bfloat16
              ? "bf16"
              : std::to_string(own.format == TermFormat::extended ? 80 : 8 * bytes_in(own.format));
    }
    if (own.significand_bits != 0) name += fmt::format(".p{}", own.significand_bits);
    if (own.flushes) name += ".ftz";
    return own.kind == TermKind::multiply && fusible_[number] ? name + "?" : name;
  }

  Written spell(int number) {
    const Node& own = formula_.nodes[number];
    std::vector<Written> operands;
    for (const int operand : own.operands) operands.push_back(node(operand));
    const auto rounded = [&](const std::string& text) {
      return Written{fmt::format("{}({})", rounding("rn", number), text)};
    };
    switch (own.kind) {
      case TermKind::constant:
        return {constant_text(own.format, std::abs(own.value)), std::signbit(own.value), 1};
      case TermKind::negate:
        return {operands[0].text, !operands[0].negative, operands[0].rank};
      case TermKind::absolute:
        return {fmt::format("|{}|", operands[0].text)};
      case TermKind::add:
        return rounded(sum(operands[0], operands[1]));
      case TermKind::multiply:
        return rounded(product(operands[0], operands[1], "*"));
      case TermKind::fused:
        return {fmt::format("{}({}, {})", rounding("fma", number),
                            product(operands[0], operands[1], ", "), operands[2].signed_text())};
      case TermKind::divide:
        return rounded(operands[0].signed_text() + "/" + operands[1].signed_text());
      case TermKind::square_root:
        return rounded("sqrt(" + operands[0].signed_text() + ")");
      case TermKind::round:
        return rounded(operands[0].signed_text());
      case TermKind::call: {
        Strings arguments;
        for (const Written& operand : operands) arguments.push_back(operand.signed_text());
        return {
            fmt::format("{}{}({})", own.name, own.flushes ? ".ftz" : "", join(arguments, ", "))};
      }
      default:
        return {own.name, false, own.kind == TermKind::merged ? -1 : 0};
    }
  }

  // Commutative operands are sorted, so that equal arithmetic gives equal text.
  static std::string sum(Written a, Written b) {
    if (a.negative != b.negative ? a.negative : precedes(b, a)) std::swap(a, b);
    return a.signed_text() + (b.negative ? " - " : " + ") + b.text;
  }

  static std::string product(Written a, Written b, std::string_view separator) {
    const bool calls = has_text(a.text, "(") || has_text(b.text, "(");
    if (calls && a.text.size() != b.text.size() ? a.text.size() < b.text.size() : b.text < a.text)
      std::swap(a, b);
    return fmt::format("{}{}{}{}", a.negative != b.negative ? "-" : "", a.text, separator, b.text);
  }

  const Formula& formula_;
  std::vector<int> uses_;
  std::vector<bool> fusible_;  ///< Whether ptxas may fuse each node into a sum that uses it.
  TermFormat plain_;
  std::map<int, Written> written_;
  Strings temporaries_;
  Strings assignments_;
};

}  // namespace

Strings formula_lines(const Formulas& formulas) {
  Strings lines;
  for (const Formula& formula : formulas.formulas) {
    append(lines, formula.lines);
    if (formula.copies > 1) lines.back() += fmt::format("   in {} separate copies", formula.copies);
  }
  if (!lines.empty() && !formulas.complete) lines.emplace_back("and steps that have no formula");
  return lines;
}

Strings write_formula(const Formula& formula, const Strings& targets, TermFormat plain) {
  return FormulaWriter(formula, plain).write(targets);
}

}  // namespace fpmatrix::code
