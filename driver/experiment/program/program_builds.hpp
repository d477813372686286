#pragma once

#include "driver/subject/program/drivers.hpp"
#include "driver/subject/program/program_builder.hpp"
#include "driver/toolchain/choices.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::experiment {

using program::Build;
using program::Recipe;
using toolchain::Choice;
using toolchain::Choices;
using toolchain::FlagRules;

/// Returns the rules for the build's compiler and the program's main language.
const FlagRules& rules_for(const Build& build, const program::Program& program);

/// Builds a program as A, as B and as edits of those. It runs nothing, and builds nothing twice.
class ProgramBuilds {
 public:
  /// Builds go under `scratch`, where those of an earlier call are used again.
  ProgramBuilds(const program::Program& program, const Recipe& a, const Recipe& b,
                const fs::path& scratch, int jobs);

  [[nodiscard]] const program::Program& program() const { return program_; }
  [[nodiscard]] const fs::path& scratch() const { return scratch_; }
  [[nodiscard]] int jobs() const { return jobs_; }
  /// Returns the architecture of the GPU that the program uses, or 0.
  [[nodiscard]] int gpu() const { return gpu_; }

  /// Edits of these two reach only the open sources.
  [[nodiscard]] const Recipe& a() const { return a_; }
  [[nodiscard]] const Recipe& b() const { return b_; }
  /// Edits of these two reach every source.
  [[nodiscard]] const Recipe& whole_a() const { return whole_a_; }
  [[nodiscard]] const Recipe& whole_b() const { return whole_b_; }
  /// Leaves only these sources open, or with nothing all of them.
  void narrow_to(const std::optional<Subset>& sources);
  [[nodiscard]] bool is_narrowed() const { return !a_.other_builds.empty(); }
  [[nodiscard]] Subset open_sources() const;

  [[nodiscard]] const FlagRules& rules(const Recipe& recipe) const;
  [[nodiscard]] Recipe edit(const Recipe& recipe, const Choices& choices) const;
  /// Returns A or B if the compiler makes the same of the recipe's flags, and else the recipe.
  [[nodiscard]] Recipe known_as(const Recipe& recipe) const;

  program::Built built(const Recipe& recipe);
  /// See ProgramBuilder::assembly.
  std::vector<build::Outcome> assembly(const Recipe& recipe, const Subset& sources,
                                       const Strings& flags) {
    return builder_.assembly(recipe, sources, flags);
  }
  /// Takes a build that was made elsewhere.
  void adopt(const Recipe& recipe, program::Built built) {
    builder_.adopt(recipe.key(), std::move(built));
  }
  /// Returns a builder for the caller's own steps, which shares the cache.
  [[nodiscard]] build::Builder step_builder() const { return builder_.builder(); }

  /// These count the distinct recipes so far, and the compiler runs that they took.
  [[nodiscard]] int build_count() const { return builder_.builds(); }
  [[nodiscard]] int compilation_count() const { return builder_.compilations(); }

 protected:
  /// Throws Error if A or B does not build, or needs a GPU that is not there.
  std::array<program::Built, 2> build_sides();
  /// Builds them in parallel. An empty label shows no progress.
  std::vector<program::Built> build_all(const std::vector<Recipe>& recipes,
                                        const std::string& label = "");
  /// Builds `next` too, if a core would otherwise be idle.
  program::Built build_with_guess(const Recipe& recipe, const Recipe* next);

 private:
  program::Program program_;
  fs::path scratch_;
  int jobs_;
  Recipe whole_a_;
  Recipe whole_b_;
  Recipe a_;
  Recipe b_;
  program::ProgramBuilder builder_;
  int gpu_ = 0;
};

}  // namespace fpmatrix::experiment
