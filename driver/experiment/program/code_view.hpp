#pragma once

#include <map>
#include <optional>
#include <set>

#include "driver/code/diff.hpp"
#include "driver/experiment/observation.hpp"
#include "driver/experiment/program/program_builds.hpp"
#include "driver/experiment/program/source_lines.hpp"

namespace fpmatrix::experiment {

/// The code of a session's builds, by source line.
class CodeView {
 public:
  explicit CodeView(ProgramBuilds& builds)
      : builds_(builds), lines_(builds.program(), builds.b().build) {}

  /// What the recipe executes: on these lines, or everywhere if there are none.
  ExecutedCode side(const Recipe& recipe, const pin::Lines& lines = {});
  /// As side() without lines, but makes no copy.
  const ExecutedCode& whole(const Recipe& recipe) { return code_of(recipe).whole; }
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
  ControlWords control_words(const Recipe& recipe);
  /// Whether the sources that edits reach have so many lines with floating-point code that a
  /// compilation for each question about a line would take too long.
  bool is_large();
  SourceLines& source_lines() { return lines_; }

 private:
  using Operations = std::multiset<std::tuple<code::Operation, int, std::string>>;
  Operations operations(const Recipe& recipe, const pin::Line& line);
  std::optional<code::Listing> sass_of(const Recipe& recipe, const fs::path& ptx);
  struct ListedBuild {
    ExecutedCode whole;
    std::map<pin::Line, code::Instructions> by_line;
  };

  const ListedBuild& code_of(const Recipe& recipe);
  std::vector<std::pair<code::View, fs::path>> write_listings(const Recipe& recipe);
  std::optional<pin::Line> user_line(const code::Instruction& instruction);

  ProgramBuilds& builds_;
  SourceLines lines_;
  std::map<std::string, ListedBuild> code_;  ///< By recipe.
};

}  // namespace fpmatrix::experiment
