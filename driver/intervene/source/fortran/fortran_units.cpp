#include "driver/intervene/source/fortran/fortran_units.hpp"

#include <regex>

namespace fpmatrix::fortran {
namespace {

bool starts_with_any(const std::string& words, const Strings& starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](const std::string& start) { return words.starts_with(start); });
}

bool ends_unit(const std::string& words) {
  return words == "end" ||
         starts_with_any(words, {"endsubroutine", "endfunction", "endprogram", "endmodule",
                                 "endsubmodule", "endprocedure", "endblockdata"});
}

bool opens_procedure(TokenSpan statement, const std::string& words) {
  if (starts_with_any(words, {"program", "moduleprocedure"})) return true;
  for (std::size_t at = 0; at + 1 < statement.size(); ++at) {
    const std::string& word = statement[at].lower;
    if ((word == "subroutine" || word == "function") &&
        statement[at + 1].kind == Token::Kind::name) {
      return true;
    }
  }
  return false;
}

/// Recognises a procedure heading without blanks, such as REAL*8FUNCTIONF(X) in fixed form.
bool is_heading_without_blanks(const std::string& words) {
  static const std::regex heading(
      R"(^(recursive|pure|elemental|(real|integer|logical|complex|character|double[a-z]*?))"
      R"((\*\d+|\*?\([^()]*\))?)*(subroutine[a-z]|function[a-z]\w*\([a-z)]))");
  return std::regex_search(words, heading);
}

/// Returns whether the statement starts with a user-defined name rather than a keyword.
bool starts_with_own_name(TokenSpan statement) {
  const bool assigns_pointer = std::any_of(statement.begin(), statement.end(),
                                           [](const Token& token) { return token.lower == "=>"; });
  return assigns_pointer || is_assignment(statement) ||
         (statement.size() > 1 && statement[1].lower == ":");
}

/// Returns whether an assignment has the form `f(x, y) = ...`. Among the declarations, that defines
/// a statement function.
bool could_define_function(TokenSpan assignment) {
  const TokenSpan group = assignment.subspan(1, group_length(assignment.subspan(1)));
  return group[0].lower == "(" && std::all_of(group.begin(), group.end(), [](const Token& token) {
           return token.kind == Token::Kind::name || contains(Strings{"(", ",", ")"}, token.lower);
         });
}

void add_declared_arrays(TokenSpan declaration, OwnNames& names) {
  bool all_are_arrays = false;
  bool in_value = false;  // An initial value runs from "=" to the next comma.
  for (std::size_t at = 1; at < declaration.size(); at += group_length(declaration.subspan(at))) {
    const std::string& word = declaration[at].lower;
    if (word == "=" || word == ",") in_value = word == "=";
    all_are_arrays |= word == "dimension";
    const bool has_brackets = at + 1 < declaration.size() && declaration[at + 1].lower == "(";
    if (!in_value && (all_are_arrays || has_brackets)) names.insert(word);
  }
}

}  // namespace

UnitTracker::Start UnitTracker::next(TokenSpan statement) {
  bool ends_loop = false;
  if (statement[0].kind == Token::Kind::number) {
    ends_loop = loop_ends_.contains(std::atol(statement[0].lower.c_str()));
    statement = statement.subspan(1);
  }
  fits_in_if_construct_ = false;
  if (statement.empty()) return Start::none;
  std::string words;
  for (const Token& token : statement) words += token.lower;
  const Start start = follow_units(statement, starts_with_own_name(statement) ? "" : words);
  if (start != Start::none) is_executable_ = false, loop_ends_.clear();
  fits_in_if_construct_ = follow_constructs(statement, words) && masks_ == 0 && !ends_loop;
  return start;
}

UnitTracker::Start UnitTracker::follow_units(TokenSpan statement, const std::string& words) {
  if (starts_with_any(words, {"interface", "abstractinterface"})) ++interfaces_;
  if (words.starts_with("endinterface")) return --interfaces_, Start::none;
  if (interfaces_ > 0 || words.starts_with("include")) return Start::none;
  const bool is_heading =
      opens_procedure(statement, words) || (expects_procedure_ && is_heading_without_blanks(words));
  expects_procedure_ = ends_unit(words) || words == "contains";
  if (ends_unit(words)) return depth_ = std::max(depth_ - 1, 0), Start::none;
  if (is_heading) return ++depth_, Start::after;
  if (depth_ > 0) return Start::none;
  ++depth_;
  // A main program needs no PROGRAM statement.
  return starts_with_any(words, {"module", "submodule", "blockdata"}) ? Start::none : Start::before;
}

/// Returns whether the statement is executable, and neither opens nor continues a construct.
bool UnitTracker::follow_constructs(TokenSpan statement, const std::string& words) {
  if (is_assignment(statement)) return is_executable_ |= !could_define_function(statement);
  if (statement.size() > 2 && statement[1].lower == ":") statement = statement.subspan(2);
  const std::string& word = statement[0].lower;
  const bool is_labelled_loop = words.starts_with("do") && std::isdigit(words[2]) != 0;
  if (is_labelled_loop) loop_ends_.insert(std::atol(words.c_str() + 2));
  const bool has_mask = word == "where" || word == "forall";
  const bool opens_mask = has_mask && 1 + group_length(statement.subspan(1)) == statement.size();
  masks_ += opens_mask ? 1 : starts_with_any(words, {"endwhere", "endforall"}) ? -1 : 0;
  const bool is_simple = (word == "if" && statement.back().lower != "then") ||
                         (has_mask && !opens_mask) || word.starts_with("call") ||
                         contains(Strings{"print", "write", "read", "allocate"}, word);
  is_executable_ |= is_simple || is_labelled_loop || contains(Strings{"do", "if", "select"}, word);
  return is_simple;
}

OwnNames own_names_in(const std::vector<LogicalLine>& lines) {
  const Strings declaring{"real",      "integer", "complex", "double",
                          "dimension", "common",  "function"};
  OwnNames names;
  bool in_type = false;
  for (const LogicalLine& line : lines) {
    const Tokens tokens = tokens_of(line.text);
    if (tokens.size() == 1 && tokens[0].lower == "endtype") in_type = false;
    if (tokens.size() < 2) continue;
    const std::string& word = tokens[0].lower;
    if (is_assignment(tokens)) {
      if (tokens[1].lower == "(") names.insert(word);
    } else if (word == "type" || word == "endtype" ||
               (word == "end" && tokens[1].lower == "type")) {
      in_type = word == "type" && tokens[1].lower != "(" && tokens[1].lower != "is";
    } else if (!in_type && starts_with_any(word, declaring)) {
      add_declared_arrays(tokens, names);
    }
  }
  return names;
}

}  // namespace fpmatrix::fortran
