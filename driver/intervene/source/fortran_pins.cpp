#include "driver/intervene/source/fortran_pins.hpp"

#include <fmt/format.h>

namespace fpmatrix::fortran {
namespace {

std::vector<TokenSpan> statements_in(const Tokens& tokens) {
  std::vector<TokenSpan> statements;
  for (auto start = tokens.begin(); start != tokens.end();) {
    const auto end =
        std::find_if(start, tokens.end(), [](const Token& token) { return token.lower == ";"; });
    if (end != start) statements.emplace_back(start, end);
    start = end == tokens.end() ? end : end + 1;
  }
  return statements;
}

/// Follows the program units, to find where each one's USE statements go.
class UnitTracker {
 public:
  enum class Start { none, before, after };

  /// Whether the body of a procedure or a main program starts before or after this statement.
  Start next(TokenSpan statement) {
    if (statement[0].kind == Token::Kind::number) statement = statement.subspan(1);
    std::string words;
    for (const Token& token : statement) words += token.lower;
    if (!is_assignment(statement)) {
      if (words.starts_with("interface") || words.starts_with("abstractinterface")) ++interfaces_;
      if (words.starts_with("endinterface")) return --interfaces_, Start::none;
      if (interfaces_ > 0) return Start::none;
      if (ends_unit(words)) return depth_ = std::max(depth_ - 1, 0), Start::none;
      if (opens_procedure(statement, words)) return ++depth_, Start::after;
      if (depth_ == 0 && starts_with_any(words, {"module", "submodule", "blockdata"})) {
        return ++depth_, Start::none;
      }
    }
    // A main program needs no PROGRAM statement.
    return depth_ == 0 && !words.starts_with("include") ? (++depth_, Start::before) : Start::none;
  }

 private:
  static bool starts_with_any(const std::string& words, const Strings& starts) {
    return std::any_of(starts.begin(), starts.end(),
                       [&](const std::string& start) { return words.starts_with(start); });
  }

  static bool ends_unit(const std::string& words) {
    return words == "end" ||
           starts_with_any(words, {"endsubroutine", "endfunction", "endprogram", "endmodule",
                                   "endsubmodule", "endprocedure", "endblockdata"});
  }

  static bool opens_procedure(TokenSpan statement, const std::string& words) {
    if (statement[0].lower == "program" || words.starts_with("moduleprocedure")) return true;
    for (std::size_t at = 0; at + 1 < statement.size(); ++at) {
      const std::string& word = statement[at].lower;
      if ((word == "subroutine" || word == "function") &&
          statement[at + 1].kind == Token::Kind::name) {
        return true;
      }
    }
    return false;
  }

  int depth_ = 0;
  int interfaces_ = 0;
};

}  // namespace

PinnableSource::PinnableSource(std::string text, const SourceForm& form)
    : text_(std::move(text)), form_(form), lines_(logical_lines(text_, form)) {}

int PinnableSource::statement_at(int line) const {
  const auto found = std::partition_point(lines_.begin(), lines_.end(),
                                          [&](const LogicalLine& one) { return one.last < line; });
  return found != lines_.end() && found->first <= line ? found->first : line;
}

std::vector<int> PinnableSource::pinnable_lines(const PinStyle& style) const {
  std::vector<int> numbers;
  for (const LogicalLine& line : lines_) {
    const Tokens tokens = tokens_of(line.text);
    const std::vector<TokenSpan> statements = statements_in(tokens);
    const bool computes = std::any_of(statements.begin(), statements.end(), [&](TokenSpan one) {
      return has_text(pinned_statement(one, style), "fpm_");
    });
    if (computes && !line.has_directive) numbers.push_back(line.first);
  }
  return numbers;
}

std::string PinnableSource::pinned(const std::map<int, PinStyle>& styles,
                                   const std::string& name) const {
  const std::string escaped = replace_all(replace_all(name, "\\", "\\\\"), "\"", "\\\"");
  const auto marker = [&](int number) { return fmt::format("# {} \"{}\"\n", number, escaped); };
  const std::vector<std::string_view> original = split_lines(text_);
  std::string text = marker(1);
  int copied = 0;
  const auto copy_through = [&](int last) {
    for (; copied < last; ++copied) (text += original[copied]) += '\n';
  };
  UnitTracker units;
  for (const LogicalLine& line : lines_) {
    const auto style = styles.find(line.first);
    const Tokens tokens = tokens_of(line.text);
    const std::vector<TokenSpan> statements = statements_in(tokens);
    const auto written = [&](const std::string& statement) {
      return physical_lines(statement, form_, marker(line.first));
    };
    std::string rewritten;
    UnitTracker::Start start = UnitTracker::Start::none;
    for (const TokenSpan statement : statements) {
      start = units.next(statement);
      if (start == UnitTracker::Start::before) rewritten += written("use fpm_pins");
      rewritten += written(style == styles.end() ? spelled(statement)
                                                 : pinned_statement(statement, style->second));
      if (start == UnitTracker::Start::after) rewritten += written("use fpm_pins");
    }
    if (statements.size() == 1 && style == styles.end() && start != UnitTracker::Start::none) {
      // The statement itself is copied, with any preprocessor lines within it.
      copy_through(start == UnitTracker::Start::after ? line.last : line.first - 1);
      text += written("use fpm_pins") + marker(copied + 1);
    } else if (has_text(rewritten, "fpm_")) {
      copy_through(line.first - 1);
      text += rewritten + marker(line.last + 1);
      copied = line.last;
    }
  }
  copy_through(static_cast<int>(original.size()));
  return text;
}

}  // namespace fpmatrix::fortran
