#pragma once

#include "driver/attribute/lines/line_ranking.hpp"
#include "driver/attribute/lines/switch_search.hpp"

namespace fpmatrix::explain {

/// Builds of a strict program in which each function can be switched to another compilation of it.
/// Everything here throws Error if a build fails.
class MixedFunctions {
 public:
  struct Function {
    Candidate candidate;  ///< Its one part is the id of its switch.
    pin::Lines lines;     ///< The user's lines that it has code from, inlined ones too.
  };

  MixedFunctions(ProgramBuilds& builds, SourceLines& lines, const BuildPair& pair);

  /// Those that both builds of the pair define. A function's index is the id of its switch.
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  /// Switches to the functions of the loose build.
  Recipe with_loose();
  /// Switches to those of a variant of it that has an overlay.
  Recipe with_variant(const Recipe& variant);
  /// Runs of such a build with these switches on, out of `count`.
  [[nodiscard]] Mixtures mixtures(const Recipe& recipe, std::size_t count) const;

 private:
  Recipe mix(const Strings& others, const Strings& link_inputs);

  ProgramBuilds& builds_;
  const BuildPair& pair_;
  Strings strict_;  ///< The assembly of each of the pair's sources.
  Strings loose_;
  std::vector<Function> functions_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> ids_;  ///< By source and symbol.
};

}  // namespace fpmatrix::explain
