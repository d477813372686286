#include "driver/intervene/source/fortran/fortran_pins.hpp"

#include <fmt/format.h>

#include "driver/intervene/source/fortran/fortran_units.hpp"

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

/// Counts the occurrences of "fpm_". The user's program may have such names of its own.
std::size_t pin_count(const std::string& text) {
  return (text.size() - replace_all(text, "fpm_", "").size()) / 4;
}

/// Returns the statements that replace a pinned one. A switch uses an IF construct wherever one is
/// allowed, because `merge` may evaluate both of its values and so call a function twice.
Strings replacements(TokenSpan statement, const PinStyle& style, const OwnNames& own_names,
                     bool fits_in_if_construct) {
  if (!style.switch_id || !fits_in_if_construct) {
    return {pinned_statement(statement, style, own_names)};
  }
  const std::size_t label = statement[0].kind == Token::Kind::number ? 1 : 0;
  return {fmt::format("{} if (fpm_is_on({}_4)/=0) then", spelled(statement.first(label)),
                      *style.switch_id),
          spelled(statement.subspan(label)), "else",
          pinned_statement(statement.subspan(label), {style.with_comparisons}, own_names),
          "end if"};
}

/// Returns whether the line is an #elif, #else or #endif. The preprocessor may have skipped the
/// line markers before it.
bool ends_conditional_part(std::string_view line) {
  return line.starts_with('#') && !trim(line).ends_with('\\') &&
         (trim(line.substr(1)).starts_with("el") || trim(line.substr(1)).starts_with("endif"));
}

}  // namespace

PinnableSource::PinnableSource(std::string text, const SourceForm& form)
    : text_(std::move(text)), form_(form) {
  // A byte order mark is allowed only at the very start, where a line marker will be inserted.
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  lines_ = logical_lines(text_, form);
  own_names_ = own_names_in(lines_);
}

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
      return pin_count(pinned_statement(one, {style.with_comparisons}, own_names_)) >
             pin_count(spelled(one));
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
    for (; copied < last; ++copied) {
      (text += original[copied]) += '\n';
      if (ends_conditional_part(original[copied])) text += marker(copied + 2);
    }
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
    bool changes = style != styles.end();
    for (const TokenSpan statement : statements) {
      start = units.next(statement);
      if (start == UnitTracker::Start::before) rewritten += written("use fpm_pins");
      changes |= start != UnitTracker::Start::none;
      for (const std::string& replacement :
           style == styles.end()
               ? Strings{spelled(statement)}
               : replacements(statement, style->second, own_names_, units.fits_in_if_construct())) {
        rewritten += written(replacement);
      }
      if (start == UnitTracker::Start::after) rewritten += written("use fpm_pins");
    }
    if (statements.size() == 1 && style == styles.end() && start != UnitTracker::Start::none) {
      // The statement itself is copied, with any preprocessor lines within it.
      copy_through(start == UnitTracker::Start::after ? line.last : line.first - 1);
      text += written("use fpm_pins") + marker(copied + 1);
    } else if (changes) {
      copy_through(line.first - 1);
      text += rewritten + marker(line.last + 1);
      copied = line.last;
    }
  }
  copy_through(static_cast<int>(original.size()));
  return text;
}

}  // namespace fpmatrix::fortran
