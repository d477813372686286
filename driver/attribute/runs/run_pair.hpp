#pragma once

#include "driver/attribute/program/common.hpp"
#include "driver/experiment/program/site_lines.hpp"
#include "driver/experiment/runs/loaded_code.hpp"

namespace fpmatrix::explain {

using program::RunOptions;

/// Two recipes that print different outputs, and in which no flag is to be searched. `from` is the
/// nearer to A.
class RunPair {
 public:
  RunPair(ProgramExperiments& experiments, Recipe from, Recipe to);

  /// Returns the open outputs on which the two agree when they are run with these options.
  [[nodiscard]] Places resolved_by(const RunOptions& for_from, const RunOptions& for_to) const;
  /// Gives the outputs to the cause, so that they are no longer open.
  void close(const Places& outputs, Cause& cause);
  /// Returns what side 0, which is `from`, or side 1 loads.
  const LoadedCode& loaded(int side);
  /// Returns the files that only this side loads.
  const LoadedFiles& own_files(int side);
  [[nodiscard]] std::string shown(const LoadedFile& binary) const;

  ProgramExperiments& experiments;
  const Recipe from;
  const Recipe to;
  Places open;  ///< The outputs that differ, and have no cause yet.

 private:
  [[nodiscard]] Changes changes(const Recipe& recipe, const RunOptions& options) const;

  std::array<std::optional<LoadedCode>, 2> loaded_;
  std::array<std::optional<LoadedFiles>, 2> own_files_;
};

bool includes(const Places& places, const Places& others);
/// Returns the innermost line of the user's own code among the frames, if there is one.
std::optional<pin::Line> own_line(const InlineFrames& frames);

}  // namespace fpmatrix::explain
