#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/code/diff.hpp"
#include "driver/program/comparison.hpp"
#include "driver/program/program.hpp"

namespace fpmatrix::explain {

inline const std::string unexplained = "unexplained";
inline const std::string undefined_behaviour = "undefined-behaviour";

/// Some outputs: the first few in full, and how many there are.
struct Outputs {
  std::vector<program::Difference> first;
  std::size_t count = 0;
};

struct BlamedLine {
  std::string file;  ///< Relative to the user's folder, if it lies there.
  int line = 0;
  std::string text;
  bool confirmed = false;  ///< By changing it; otherwise it is only suspected.
};

/// Everything in it has been built and run.
struct Fix {
  Strings flags;       ///< To append to B.
  Strings drop;        ///< To take off B.
  Strings link_flags;  ///< To append to B's link step alone.
  std::string patch;   ///< A unified diff.
  std::string patch_summary;
  Strings patch_flags;  ///< Other causes' flags, if the patch works only together with them.

  [[nodiscard]] bool only_appends() const { return drop.empty() && link_flags.empty(); }
  [[nodiscard]] bool has_flags() const { return !flags.empty() || !only_appends(); }
};

struct Cause {
  std::string mechanism = unexplained;
  bool in_b = true;  ///< Which build the mechanism is at work in.
  bool confirmed = false;
  Strings flags;  ///< Appended to A, they start it.
  Strings drop;   ///< Taken off A, likewise.
  std::string evidence;
  Outputs outputs;
  Strings files;
  std::vector<BlamedLine> lines;
  std::string line_proof;   ///< The experiment that confirmed the lines.
  code::Diff instructions;  ///< Of the lines, from A to B.
  code::View view = code::View::x86;
  bool instructions_isolated = false;  ///< They are of A with `flags` instead of B.
  Fix fix;
};

/// Flags for each side, with which the two print the same.
struct Agreement {
  Strings a;
  Strings b;
};

struct Explanation {
  /// "identical", "explained", "undefined-behaviour", "nondeterministic" or "unexplained".
  std::string verdict;
  program::Build a;
  program::Build b;
  Outputs differences;
  Outputs masked;       ///< Timings and the like.
  Outputs unstable;     ///< Results that move between runs; `other` is from another run.
  Strings narrowed_to;  ///< The sources that hold the difference, if the search kept to a few.
  std::vector<Cause> causes;
  std::optional<Agreement> agreement;
  Strings notes;
  int builds = 0;
  int compilations = 0;
};

}  // namespace fpmatrix::explain
