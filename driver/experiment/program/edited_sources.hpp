#pragma once

#include <memory>
#include <optional>

#include "driver/experiment/program/pinned_fortran.hpp"
#include "driver/experiment/program/program_experiments.hpp"

namespace fpmatrix::experiment {

/// Makes recipes that build scratch copies of the program, with lines pinned or patched.
class EditedSources {
 public:
  explicit EditedSources(ProgramExperiments& experiments)
      : experiments_(experiments), fortran_(experiments) {}

  /// Returns the pinner, which scans the C, C++ and CUDA sources on the first call. Returns null if
  /// there are no such sources, or if they cannot be pinned, in which case notes() says why.
  pin::Pinner* pinner();
  PinnedFortran& fortran() { return fortran_; }
  /// Returns every line that can be pinned, in any language.
  pin::Lines lines();
  [[nodiscard]] Strings notes() const;

  /// Bisects `lines` for the fewest that, pinned together with `fixed`, make `loose` print what
  /// `strict` prints. Earlier lines are preferred. Returns an empty set if `fixed` is enough, and
  /// nothing if the search fails. If `outputs` is given, only those are compared.
  std::optional<pin::Lines> lines_to_pin(const Recipe& loose, const Recipe& strict,
                                         const std::vector<pin::Line>& lines,
                                         const pin::Lines& fixed = {},
                                         const Places* outputs = nullptr);
  /// Returns `loose` with these lines pinned to compute as in `strict`. If `are_switched`, a line
  /// in `switches` is pinned only while its switch is off. Otherwise `switches` only limits the pin
  /// runtime to those lines. Build the recipe before asking for another in the same `folder`.
  /// Throws Error if the runtime does not build.
  Recipe pinned(const Recipe& loose, const Recipe& model, const pin::Lines& lines,
                const std::string& folder, const pin::LineSwitches& switches = {},
                bool are_switched = false);
  /// Stops pinning the lines that a failed build's log blames. Returns false if a retry would not
  /// help.
  bool give_up_on(const std::string& log);
  /// Returns the recipe with the patch applied. Build it before asking for another. Without
  /// libclang, only Fortran sources are patched.
  Recipe patched(const Recipe& recipe, const pin::Patch& patch);

 private:
  [[nodiscard]] pin::PinnedBuild side_of(const Recipe& recipe) const;
  [[nodiscard]] Recipe on_copy(Recipe recipe, const pin::SourceCopy& source_copy,
                               const std::set<fs::path>& changed, const Strings& identity) const;

  ProgramExperiments& experiments_;
  PinnedFortran fortran_;
  std::map<std::string, Strings> runtimes_;  ///< Runtime objects, by a digest of their inputs.
  bool scanned_ = false;
  std::unique_ptr<pin::Pinner> pinner_;
  std::vector<std::size_t> sources_;  ///< The program's source for each scanned unit.
  int lines_given_up_ = 0;            ///< In the cache key, as it changes what is pinned.
  Strings notes_;
};

}  // namespace fpmatrix::experiment
