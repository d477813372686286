#pragma once

#include "driver/attribute/lines/line_ranking.hpp"
#include "driver/attribute/lines/switch_search.hpp"

namespace fpmatrix::explain {

/// Makes builds of the strict program in which each function can be switched to another compilation
/// of it. The constructor and every method that builds throw Error if a build fails.
class MixedFunctions {
 public:
  struct Function {
    Candidate candidate;  ///< Its one part is the id of its switch.
    pin::Lines lines;     ///< The user's lines in its code, including inlined ones.
  };

  MixedFunctions(ProgramBuilds& builds, SourceLines& lines, const BuildPair& pair);

  /// Returns the functions that both builds define. A function's index is the id of its switch.
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  /// Returns a build whose switches select the loose build's functions.
  Recipe with_loose();
  /// Returns a build whose switches select the functions of `variant`, which is the loose build
  /// with an overlay.
  Recipe with_variant(const Recipe& variant);
  /// Returns the trials for such a build, which has `count` switches. Each set lists those that are
  /// on.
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
