#pragma once

#include <map>
#include <optional>
#include <set>

#include "driver/code/diff.hpp"
#include "driver/experiment/observation.hpp"
#include "driver/experiment/program/program_builds.hpp"
#include "driver/experiment/program/source_lines.hpp"

namespace fpmatrix::experiment {

/// Disassembles a program's builds on demand, and looks up their code by source line.
class CodeView {
 public:
  explicit CodeView(ProgramBuilds& builds)
      : builds_(builds), lines_(builds.program(), builds.b().build) {}

  /// Returns the recipe's code for these lines, or all of its code if `lines` is empty.
  ExecutedCode side(const Recipe& recipe, const pin::Lines& lines = {});
  /// Returns all of the recipe's code, without the copy that side() makes.
  const ExecutedCode& whole(const Recipe& recipe) { return code_of(recipe).whole; }
  /// Returns the user's lines that have floating-point code.
  pin::Lines lines_of(const Recipe& recipe);
  /// Returns the user's lines that call a function, or that contain floating-point code inlined
  /// from a system header.
  pin::Lines lines_with_library_code(const Recipe& recipe);
  /// Returns the user's lines that call the function or launch the kernel, directly or through a
  /// library's functions.
  pin::Lines lines_calling(const Recipe& recipe, const std::string& symbol);
  /// Returns whether the program computes with vector intrinsics, as Eigen does.
  bool uses_intrinsics(const Recipe& recipe);
  /// Returns whether the line's floating-point operations differ between the two builds.
  bool differs(const Recipe& one, const Recipe& other, const pin::Line& line);
  /// Returns the lines and, for each that lacks code in one build, the nearest line that gained
  /// code in that build. Compilers can list an instruction under the statement that uses its result
  /// or supplies an operand.
  pin::Lines as_listed(const Recipe& one, const Recipe& other, const pin::Lines& lines);
  /// Returns the maths routines that the lines call.
  std::set<std::string> calls(const Recipe& recipe, const pin::Lines& lines);
  code::Diff instruction_diff(const Recipe& from, const Recipe& to, const pin::Lines& lines);
  ControlWords control_words(const Recipe& recipe);
  /// Returns whether the open sources have so many lines of floating-point code that compiling once
  /// for each experiment on a line would take too long.
  bool is_large();
  SourceLines& source_lines() { return lines_; }

 private:
  using Operations = std::multiset<std::tuple<code::Operation, int, std::string>>;
  Operations operations(const Recipe& recipe, const pin::Line& line);
  std::optional<code::Listing> sass_of(const Recipe& recipe, const fs::path& ptx);
  struct ListedBuild {
    ExecutedCode whole;
    std::map<pin::Line, code::Instructions> by_line;
    /// For each symbol, the host's functions that name it, with the index of the instruction.
    std::multimap<std::string, std::pair<std::string, std::size_t>> references;
  };

  const ListedBuild& code_of(const Recipe& recipe);
  std::vector<std::pair<code::View, fs::path>> write_listings(const Recipe& recipe);
  std::optional<pin::Line> user_line(const code::Instruction& instruction);

  ProgramBuilds& builds_;
  SourceLines lines_;
  std::map<std::string, ListedBuild> code_;  ///< By recipe.
};

}  // namespace fpmatrix::experiment
