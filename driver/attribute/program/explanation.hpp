#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/code/diff.hpp"
#include "driver/subject/program/comparison.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::explain {

using program::Outputs;

inline const std::string unexplained = "unexplained";
inline const std::string undefined_behaviour = "undefined-behaviour";
inline constexpr std::size_t most_lines_patched = 8;

struct BlamedLine {
  std::string file;  ///< Relative to the user's folder, if it lies there.
  int line = 0;
  std::string text;
  bool confirmed = false;  ///< By changing it; otherwise it is only suspected.
  std::string function;
  /// How far it moves the cause's worst output, relatively, when it alone has the mechanism.
  std::optional<double> effect;
  std::size_t outputs_moved = 0;  ///< In that run. It decides between equal effects.
  std::string statement;          ///< The text, and the next lines if the statement goes on.
};

/// A function that is confirmed to take part in a cause.
struct BlamedFunction {
  std::string name;
  std::string file;
  std::optional<double> effect;  ///< As for a line.
};

/// Everything in it has been built and run.
struct Fix {
  Strings flags;       ///< To append to B.
  Strings drop;        ///< To take off B.
  Strings link_flags;  ///< To append to B's link step alone.
  std::string patch;   ///< A unified diff.
  std::string patch_summary;
  Strings patch_flags;  ///< Other causes' flags, if the patch works only together with them.
  /// The patched program has no instruction of the mechanism left, so other inputs are safe too.
  bool patch_covers_all = false;

  [[nodiscard]] bool only_appends() const { return drop.empty() && link_flags.empty(); }
  [[nodiscard]] bool has_flags() const { return !flags.empty() || !only_appends(); }
};

/// The shortest of a few timed runs of each build.
struct RunTimes {
  double b_seconds = 0;
  double fixed_seconds = 0;
  int runs = 0;           ///< Of each.
  bool is_clear = false;  ///< Every run of one was quicker than every run of the other.
};

/// All that B needs in order to print what A prints. It has no patch.
struct WholeFix : Fix {
  Strings files;  ///< If any, the flags are enough on these sources alone.
  std::optional<RunTimes> run_times;
  std::string why_not_timed;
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
  std::vector<BlamedLine> lines;          ///< The furthest effect first.
  std::vector<BlamedFunction> functions;  ///< Likewise.
  std::optional<program::OutputDifference>
      ranked_by;                  ///< The output at which effects are measured.
  std::size_t untried_lines = 0;  ///< Lines of those functions that were not tried one by one.
  std::string line_proof;         ///< The experiment that confirmed the lines.
  code::Diff instructions;        ///< Of the lines, from A to B.
  code::View view = code::View::x86;
  bool instructions_isolated = false;  ///< They are of A with `flags` instead of B.
  Strings notes;                       ///< What the search for its lines could not do.
  Fix fix;                             ///< Its share of the whole fix, and a patch.

  /// With so many lines, the answer is a flag and not a patch.
  [[nodiscard]] bool is_spread() const { return lines.size() + untried_lines > most_lines_patched; }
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
  std::optional<WholeFix> fix;
  std::optional<Agreement> agreement;
  bool complete = true;  ///< False if a budget or an interrupt ended the search.
  Strings notes;
  int builds = 0;
  int compilations = 0;
};

}  // namespace fpmatrix::explain
