#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/attribute/significance/significance.hpp"
#include "driver/code/diff.hpp"
#include "driver/intervene/source/pin/pin.hpp"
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
  bool confirmed = false;  ///< True if an experiment confirmed it, and false if it is suspected.
  std::string function;
  /// The relative change in the cause's worst output when only this line has the mechanism.
  std::optional<double> effect;
  std::size_t outputs_moved = 0;  ///< How many outputs that run moved. It breaks ties in `effect`.
  std::string statement;          ///< The text, with any lines that continue the statement.
};

/// A function that is confirmed to take part in a cause.
struct BlamedFunction {
  std::string name;
  std::string file;
  std::optional<double> effect;  ///< See BlamedLine::effect.
};

/// A change to how a side is run.
struct RunSettings {
  /// A variable with no value is taken off the side.
  std::map<std::string, std::optional<std::string>> variables;
  std::optional<Strings> launcher;

  [[nodiscard]] bool empty() const { return variables.empty() && !launcher; }
};

/// One call of a maths function, for which two libraries give different results.
struct LibraryCall {
  std::string function;  ///< As it is named in C.
  std::string file;      ///< Empty if its line is not known.
  int line = 0;
  Strings arguments;
  std::array<std::string, 2> sides{"a", "b"};  ///< Or "host" and "device".
  std::array<std::string, 2> results;
  double ulps = 0;                ///< How far apart the results are.
  std::string correctly_rounded;  ///< Empty if it is not known.
};

/// Flags or a patch that undo a difference. Each has been verified by a build and a run.
struct Fix {
  Strings flags;         ///< To append to B.
  Strings drop;          ///< To remove from B.
  Strings link_flags;    ///< To append to B's link step alone.
  RunSettings settings;  ///< To apply to B.
  std::string patch;     ///< A unified diff.
  std::string patch_summary;
  Strings patch_flags;  ///< Other causes' flags, if the patch works only together with them.
  /// The patched program has no instruction of the mechanism left, so other inputs are safe too.
  bool patch_covers_all = false;
  pin::EditedLines patch_lines;

  void set_patch(const pin::Patch& made) {
    patch = made.diff;
    patch_summary = made.summary;
    patch_lines = made.lines;
  }
  [[nodiscard]] bool only_appends() const {
    return drop.empty() && link_flags.empty() && settings.empty();
  }
  [[nodiscard]] bool has_flags() const { return !flags.empty() || !only_appends(); }
};

/// The shortest of a few timed runs of each build.
struct RunTimes {
  double b_seconds = 0;
  double fixed_seconds = 0;
  int runs = 0;           ///< Of each.
  bool is_clear = false;  ///< Every run of one build was faster than every run of the other.
};

/// All the flags that B needs in order to print what A prints. It has no patch.
struct WholeFix : Fix {
  Strings files;  ///< If not empty, only these sources need the flags.
  std::optional<RunTimes> run_times;
  std::string why_not_timed;
};

struct Cause {
  std::string mechanism = unexplained;
  bool in_b = true;  ///< True if the mechanism acts in B, and false if in A.
  bool confirmed = false;
  Strings flags;         ///< Appending these to A starts the difference.
  Strings drop;          ///< Removing these from A starts it, together with `flags`.
  RunSettings settings;  ///< Applying these to A starts it.
  std::string evidence;
  std::string version_change;  ///< A sentence on what changed between two versions of a compiler.
  std::vector<LibraryCall> calls;
  Strings binaries;    ///< The executables and libraries that are confirmed to hold it.
  std::string nearer;  ///< A sentence on which of the host and the device is nearer the exact sum.
  Outputs outputs;
  bool has_pairs_as_outputs = false;  ///< If true, each holds the host's and the device's value.
  Strings files;
  std::vector<BlamedLine> lines;          ///< The largest effect first.
  std::vector<BlamedFunction> functions;  ///< The largest effect first.
  std::optional<program::OutputDifference>
      ranked_by;                  ///< The output at which effects are measured.
  std::size_t untried_lines = 0;  ///< Lines of those functions that were not tried one by one.
  std::string line_proof;         ///< The experiment that confirmed the lines.
  code::Diff instructions;        ///< The diff of the lines' code, from A to B.
  code::View view = code::View::x86;
  bool instructions_isolated = false;  ///< The diff is against A with `flags`, and not against B.
  Strings notes;                       ///< What the search for its lines could not do.
  Fix fix;                             ///< Its part of the whole fix, and a patch.

  /// Returns whether the cause has too many lines for a patch, so that only a flag can fix it.
  [[nodiscard]] bool is_spread() const { return lines.size() + untried_lines > most_lines_patched; }

  /// Returns whether it is another library, whose results are not known to be a few ULPs apart.
  [[nodiscard]] bool may_be_faulty_library() const {
    const auto is_far = [](const LibraryCall& call) { return !(call.ulps <= 16); };
    return mechanism == "math-library" &&
           (calls.empty() ? !binaries.empty() : std::any_of(calls.begin(), calls.end(), is_far));
  }
};

/// Flags for each side, with which the two print the same.
struct Agreement {
  Strings a;
  Strings b;
};

struct SourceExcerpt {
  std::string file;
  int first_line = 1;
  Strings lines;
};

struct Explanation {
  /// "identical", "explained", "undefined-behaviour", "nondeterministic" or "unexplained".
  std::string verdict;
  program::Build a;
  program::Build b;
  std::array<program::Launch, 2> launches;
  Outputs differences;
  Outputs masked;       ///< Timings and the like.
  Outputs unstable;     ///< Results that move between runs; `other` is from another run.
  Strings narrowed_to;  ///< The sources that hold the difference, if the search kept to a few.
  std::vector<Cause> causes;
  std::optional<WholeFix> fix;
  std::optional<Agreement> agreement;
  std::optional<Significance> significance;
  std::optional<Divergence> trace;
  std::vector<SourceExcerpt> excerpts;  ///< The source around the lines that the answer names.
  std::string patch;     ///< The patches of all causes as one, if the request asks for it.
  bool complete = true;  ///< False if a budget or an interrupt ended the search.
  Strings notes;
  int builds = 0;
  int compilations = 0;
};

}  // namespace fpmatrix::explain
