#pragma once

#include <map>
#include <optional>
#include <set>

#include "driver/attribute/evidence.hpp"
#include "driver/code/diff.hpp"
#include "driver/explain/session.hpp"
#include "driver/explain/source_lines.hpp"

namespace fpmatrix::explain {

/// The code of a session's builds, by source line.
class CodeView {
 public:
  explicit CodeView(Session& session)
      : session_(session), lines_(session.program(), session.b().build) {}

  /// What the recipe executes: on these lines, or everywhere if there are none.
  attribute::Side side(const Recipe& recipe, const pin::Lines& lines = {});
  /// What shows the mechanism at work in `loose` and not in `strict`.
  std::optional<std::string> evidence(const std::string& mechanism, const Recipe& loose,
                                      const Recipe& strict, const pin::Lines& lines = {});
  /// The user's lines that have floating-point code.
  pin::Lines lines_of(const Recipe& recipe);
  /// Those that call a function, or into which floating-point code of the system's is inlined.
  pin::Lines lines_with_library_code(const Recipe& recipe);
  /// Whether the program computes with vector intrinsics, as Eigen does.
  bool uses_intrinsics(const Recipe& recipe);
  /// Whether the line has other floating-point operations in one than in the other.
  bool differs(const Recipe& one, const Recipe& other, const pin::Line& line);
  /// The lines, and for one that lacks code on a side, the nearest that has gained some there.
  /// Compilers list instructions under the statement that uses their result, or gave an operand.
  pin::Lines as_listed(const Recipe& one, const Recipe& other, const pin::Lines& lines);
  /// The maths routines that the lines call.
  std::set<std::string> calls(const Recipe& recipe, const pin::Lines& lines);
  code::Diff instruction_diff(const Recipe& from, const Recipe& to, const pin::Lines& lines);
  attribute::ControlWords control_words(const Recipe& recipe);
  /// Whether the sources that edits reach have so many lines with floating-point code that a
  /// compilation for each question about a line would take too long.
  bool is_large();
  SourceLines& source_lines() { return lines_; }

 private:
  using Operations = std::multiset<std::tuple<code::Operation, int, std::string>>;
  Operations operations(const Recipe& recipe, const pin::Line& line);
  std::optional<code::Listing> sass_of(const Recipe& recipe, const fs::path& ptx);
  struct Code {
    attribute::Side whole;
    std::map<pin::Line, code::Instructions> by_line;
  };

  const Code& code_of(const Recipe& recipe);
  std::vector<std::pair<code::View, fs::path>> write_listings(const Recipe& recipe);
  std::optional<pin::Line> user_line(const code::Instruction& instruction);

  Session& session_;
  SourceLines lines_;
  std::map<std::string, Code> code_;  ///< By recipe.
};

}  // namespace fpmatrix::explain
