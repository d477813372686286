#include "driver/intervene/source/fortran/fortran_repairs.hpp"

#include <fmt/format.h>

#include "driver/intervene/source/fortran/fortran_units.hpp"

namespace fpmatrix::fortran {
namespace {

struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Returns the items between the commas in the brackets that open at `open`.
std::vector<TokenRange> items_in(const Tokens& tokens, std::size_t open) {
  const TokenSpan all(tokens);
  const std::size_t close = open + group_length(all.subspan(open)) - 1;
  std::vector<TokenRange> items{{open + 1, close}};
  for (std::size_t at = open + 1; at < close; at += group_length(all.subspan(at))) {
    if (tokens[at].lower != ",") continue;
    items.back().end = at;
    items.push_back({at + 1, close});
  }
  std::erase_if(items, [](const TokenRange& item) { return item.begin >= item.end; });
  return items;
}

bool has_brackets_after(const Tokens& tokens, std::size_t at) {
  return tokens[at].kind == Token::Kind::name && at + 1 < tokens.size() &&
         tokens[at + 1].lower == "(";
}

/// Returns whether the item is a variable, or a part of one, and so is passed by reference.
bool is_variable(const Tokens& tokens, TokenRange item) {
  for (std::size_t at = item.begin; at < item.end;
       at += group_length(TokenSpan(tokens).subspan(at))) {
    if (tokens[at].kind != Token::Kind::name && tokens[at].lower != "(" && tokens[at].lower != "%")
      return false;
  }
  return tokens[item.begin].kind == Token::Kind::name;
}

}  // namespace

RepairableSource::RepairableSource(const std::string& text, const SourceForm& form) : form_(form) {
  for (const std::string_view line : split(text, '\n')) lines_.emplace_back(line);
  UnitTracker units;
  for (const LogicalLine& line : logical_lines(text, form)) {
    Tokens tokens = tokens_of(line.text);
    if (tokens.empty()) continue;
    const bool starts_unit = units.next(tokens) != UnitTracker::Start::none;
    if (tokens[0].kind == Token::Kind::number) tokens.erase(tokens.begin());
    if (!tokens.empty()) statements_.push_back({line, tokens, starts_unit, units.is_executable()});
  }
}

std::size_t RepairableSource::index_at(int line) const {
  const auto found =
      std::partition_point(statements_.begin(), statements_.end(),
                           [&](const Statement& one) { return one.line.last < line; });
  return found - statements_.begin();
}

std::size_t RepairableSource::unit_start(int line) const {
  std::size_t index = std::min(index_at(line), statements_.size() - 1);
  while (index > 0 && !statements_[index].starts_unit) --index;
  return index;
}

LineEdits RepairableSource::inserting(int above_line, const std::string& statement) const {
  const std::string& below = lines_.at(above_line - 1);
  const std::string indent =
      form_.is_fixed ? "      " : below.substr(0, below.find_first_not_of(" \t"));
  return {{above_line, indent + statement + (below.ends_with('\r') ? "\r\n" : "\n") + below}};
}

LineEdits RepairableSource::rewriting(const Statement& statement, const Tokens& tokens) const {
  const LogicalLine& line = statement.line;
  const Tokens labelled = tokens_of(line.text);
  const std::string label =
      labelled.size() > statement.tokens.size() ? labelled[0].spelling + " " : "";
  std::string text = physical_lines(label + spelled(tokens), form_, "");
  text.pop_back();
  const std::string& old = lines_.at(line.first - 1);
  if (!form_.is_fixed && !has_text(text, "\n"))
    text = old.substr(0, old.find_first_not_of(" \t")) + std::string(trim(text));
  LineEdits edits{{line.first, text}};
  for (int number = line.first + 1; number <= line.last; ++number) edits[number] = "";
  return edits;
}

Strings RepairableSource::names_at(int line) const {
  Strings names;
  if (index_at(line) == statements_.size()) return names;
  const Tokens& tokens = statements_[index_at(line)].tokens;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].kind == Token::Kind::name && !contains(names, tokens[at].spelling))
      names.push_back(tokens[at].spelling);
  }
  return names;
}

int RepairableSource::line_using(const std::string& variable, int line) const {
  const std::size_t end = index_at(line);
  const auto uses = [&, name = lower_case(variable)](const Statement& one) {
    return one.is_executable && std::any_of(one.tokens.begin(), one.tokens.end(),
                                            [&](auto& token) { return token.lower == name; });
  };
  if (end == statements_.size() || uses(statements_[end])) return line;
  for (std::size_t index = unit_start(line); index < end; ++index) {
    if (uses(statements_[index])) return statements_[index].line.first;
  }
  return line;
}

LineEdits RepairableSource::saving(const std::string& variable, int line) const {
  if (statements_.empty()) return {};
  // SAVE may follow the declaration, but must precede any statement function.
  std::size_t index = unit_start(line) + 1;
  while (index < statements_.size() && !statements_[index].is_executable &&
         !is_assignment(statements_[index].tokens) &&
         statements_[index].tokens[0].lower != "data") {
    ++index;
  }
  if (index >= statements_.size()) return {};
  return inserting(statements_[index].line.first, (form_.is_fixed ? "SAVE " : "save ") + variable);
}

LineEdits RepairableSource::zeroing(const std::string& variable, int line) const {
  if (statements_.empty()) return {};
  std::size_t index = unit_start(line);
  while (index < statements_.size() && !statements_[index].is_executable) ++index;
  return index < statements_.size() ? inserting(statements_[index].line.first, variable + " = 0")
                                    : LineEdits();
}

std::map<int, LineEdits> RepairableSource::zeroing_allocations() const {
  std::map<int, LineEdits> by_line;
  for (const Statement& statement : statements_) {
    const Tokens& tokens = statement.tokens;
    if (tokens[0].lower != "allocate" || !has_brackets_after(tokens, 0) || is_assignment(tokens) ||
        has_text(lower_case(statement.line.text), "source")) {
      continue;
    }
    Strings assignments;
    for (const TokenRange item : items_in(tokens, 1)) {
      std::size_t bounds = item.end;
      for (std::size_t at = item.begin; at < item.end;
           at += group_length(TokenSpan(tokens).subspan(at)))
        bounds = at;
      if (is_variable(tokens, item) && tokens[bounds].lower == "(")
        assignments.push_back(spelled(TokenSpan(tokens).subspan(item.begin, bounds - item.begin)) +
                              " = 0");
    }
    if (!assignments.empty() && statement.line.last < std::ssize(lines_)) {
      const std::string& old = lines_.at(statement.line.first - 1);
      const std::string indent =
          form_.is_fixed ? "      " : old.substr(0, old.find_first_not_of(" \t"));
      by_line[statement.line.first] = {
          {statement.line.last,
           lines_.at(statement.line.last - 1) + "\n" + indent + join(assignments, "\n" + indent)}};
    }
  }
  return by_line;
}

LineEdits RepairableSource::clamping(const std::string& array, int line) const {
  if (index_at(line) == statements_.size()) return {};
  const Statement& statement = statements_[index_at(line)];
  Tokens tokens = statement.tokens;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].lower != lower_case(array) || !has_brackets_after(tokens, at)) continue;
    for (int dimension = 1; const TokenRange item : items_in(tokens, at + 1)) {
      const std::string bounds = fmt::format("{},{})", array, dimension++);
      const auto is_colon = [](const Token& token) { return token.lower == ":"; };
      if (std::any_of(&tokens[item.begin], &tokens[item.end], is_colon)) continue;
      tokens[item.begin].spelling.insert(0, fmt::format("max(lbound({0},min(ubound({0},", bounds));
      tokens[item.end - 1].spelling += "))";
    }
  }
  return rewriting(statement, tokens);
}

void RepairableSource::add_global_names(OwnNames& procedures, OwnNames& variables) const {
  bool is_in_module = false;
  for (const Statement& statement : statements_) {
    const Tokens& tokens = statement.tokens;
    const std::string& word = tokens[0].lower;
    if (word == "module" || word == "contains" || word == "end" || statement.starts_unit)
      is_in_module = word == "module" && !statement.starts_unit;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
      if (tokens[at].kind != Token::Kind::name) continue;
      const std::string& before = tokens[at - 1].lower;
      if (statement.starts_unit && (before == "subroutine" || before == "function"))
        procedures.insert(tokens[at].lower);
      const bool is_constant = has_text(lower_case(statement.line.text), "parameter");
      if (word == "common" || (is_in_module && !is_constant)) variables.insert(tokens[at].lower);
    }
  }
}

std::vector<SharedArgument> RepairableSource::shared_arguments(const OwnNames& procedures,
                                                               const OwnNames& globals) const {
  std::vector<SharedArgument> twice;
  std::vector<SharedArgument> global;
  for (const Statement& statement : statements_) {
    const Tokens& tokens = statement.tokens;
    for (std::size_t at = 0; statement.is_executable && at < tokens.size(); ++at) {
      const bool is_called =
          procedures.contains(tokens[at].lower) || (at > 0 && tokens[at - 1].lower == "call");
      if (!is_called || !has_brackets_after(tokens, at)) continue;
      std::vector<TokenRange> items = items_in(tokens, at + 1);
      for (TokenRange& item : items)
        item.begin += item.end - item.begin > 2 && tokens[item.begin + 1].lower == "=" ? 2 : 0;
      std::erase_if(items, [&](TokenRange item) { return !is_variable(tokens, item); });
      for (const TokenRange item : items) {
        const Token& name = tokens[item.begin];
        const bool is_repeated = std::count_if(items.begin(), items.end(), [&](TokenRange other) {
                                   return tokens[other.begin].lower == name.lower;
                                 }) > 1;
        if (!is_repeated && !globals.contains(name.lower)) continue;
        Tokens edited = tokens;
        edited[item.begin].spelling.insert(0, "(");
        edited[item.end - 1].spelling += ")";
        (is_repeated ? twice : global)
            .push_back({statement.line.first, name.spelling, rewriting(statement, edited)});
      }
    }
  }
  append(twice, global);
  return twice;
}

}  // namespace fpmatrix::fortran
