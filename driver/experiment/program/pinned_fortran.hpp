#pragma once

#include "driver/experiment/program/program_builds.hpp"
#include "driver/experiment/program/source_lines.hpp"

namespace fpmatrix::experiment {

/// Scratch copies of a program's Fortran sources, with statements pinned.
class PinnedFortran {
 public:
  explicit PinnedFortran(ProgramBuilds& builds);

  /// Returns the first line of each statement that can be pinned.
  [[nodiscard]] pin::Lines lines() const;
  /// Sets whether comparisons are pinned too. They make the runtime slower to compile.
  void pin_comparisons(bool wanted) { style_.with_comparisons = wanted; }
  /// Adds to the overlay pinned copies of the sources that contain these lines, and the pinned
  /// operations compiled as in `strict`. A line in `switches` is pinned only while its switch is
  /// off. Throws Error if the operations do not compile.
  void pin(const pin::Lines& lines, const pin::LineSwitches& switches, const Recipe& strict,
           program::Overlay& overlay);
  /// Stops pinning the statements that the compiler's log blames. Returns false if none is new.
  bool give_up_on(const std::string& log);
  [[nodiscard]] Strings notes() const;

 private:
  struct Unit {
    std::size_t source;
    fortran::PinnableSource text;
  };

  ProgramBuilds& builds_;
  std::map<fs::path, Unit> units_;
  fortran::PinStyle style_;
  pin::Lines given_up_;
};

}  // namespace fpmatrix::experiment
