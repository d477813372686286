#pragma once

#include <memory>
#include <optional>

#include "driver/experiment/program/pinned_fortran.hpp"
#include "driver/experiment/program/program_experiments.hpp"

namespace fpmatrix::experiment {

/// Scratch copies of the program with lines pinned or patched, as recipes.
class EditedSources {
 public:
  explicit EditedSources(ProgramExperiments& experiments)
      : experiments_(experiments), fortran_(experiments) {}

  /// Scans the C, C++ and CUDA sources when first asked. Null if there are none, or if they cannot
  /// be pinned; `notes` then says why.
  pin::Pinner* pinner();
  PinnedFortran& fortran() { return fortran_; }
  /// Every line that can be pinned, in any language.
  pin::Lines lines();
  [[nodiscard]] Strings notes() const;

  /// The fewest of the lines, the earlier preferred, that make `loose` print what `strict` prints
  /// when they and `fixed` compute as in `strict`. Empty if `fixed` is enough.
  std::optional<pin::Lines> lines_to_pin(const Recipe& loose, const Recipe& strict,
                                         const std::vector<pin::Line>& lines,
                                         const pin::Lines& fixed = {});
  /// `loose` with these lines computing as in `strict`. Those in `switches` do so only while their
  /// switches are off, if `are_switched`; otherwise `switches` only limits the runtime to them.
  /// Build it before asking for another in the same `folder`. Throws Error if the runtime fails.
  Recipe pinned(const Recipe& loose, const Recipe& strict, const pin::Lines& lines,
                const std::string& folder, const pin::LineSwitches& switches = {},
                bool are_switched = false);
  /// After a pinned recipe has failed to build. False if trying again is of no use.
  bool give_up_on(const std::string& log);
  /// Build it before asking for another.
  Recipe patched(const Recipe& recipe, const pin::Patch& patch);

 private:
  [[nodiscard]] pin::PinnedBuild side_of(const Recipe& recipe) const;
  [[nodiscard]] Recipe on_copy(Recipe recipe, const pin::SourceCopy& mirror,
                               const std::set<fs::path>& changed, const Strings& identity) const;

  ProgramExperiments& experiments_;
  PinnedFortran fortran_;
  std::map<std::string, Strings> runtimes_;  ///< Their objects, by all that they depend on.
  bool scanned_ = false;
  std::unique_ptr<pin::Pinner> pinner_;
  std::vector<std::size_t> sources_;  ///< The program's source for each scanned unit.
  int lines_given_up_ = 0;            ///< Each changes what pinning a line means.
  Strings notes_;
};

}  // namespace fpmatrix::experiment
