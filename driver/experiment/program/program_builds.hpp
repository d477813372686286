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
  /// Builds go under `scratch`. Builds that an earlier call left there are reused.
  ProgramBuilds(const program::Program& program, const Recipe& a, const Recipe& b,
                const fs::path& scratch, int jobs);

  [[nodiscard]] const program::Program& program() const { return program_; }
  [[nodiscard]] const fs::path& scratch() const { return scratch_; }
  [[nodiscard]] int jobs() const { return jobs_; }
  /// Returns the architecture of the GPU that the program uses, or 0.
  [[nodiscard]] int gpu() const { return gpu_; }

  /// These return A and B. Edits to them apply only to the open sources (see narrow_to).
  [[nodiscard]] const Recipe& a() const { return a_; }
  [[nodiscard]] const Recipe& b() const { return b_; }
  /// These return A and B. Edits to them apply to every source.
  [[nodiscard]] const Recipe& whole_a() const { return whole_a_; }
  [[nodiscard]] const Recipe& whole_b() const { return whole_b_; }
  [[nodiscard]] bool has_launcher() const {
    return !(program_.launcher.empty() && a_.launch.launcher.empty() && b_.launch.launcher.empty());
  }
  [[nodiscard]] bool has_sources() const { return !program_.sources.empty(); }
  [[nodiscard]] bool has_two_compilers() const {
    return a_.build.compiler.identity != b_.build.compiler.identity;
  }
  [[nodiscard]] bool has_two_architectures() const {
    return a_.build.compiler.architecture != b_.build.compiler.architecture;
  }
  /// Returns whether the recipe compiles the source for a GPU.
  [[nodiscard]] bool has_device_code(const Recipe& recipe, std::size_t source) const;
  /// Makes these the open sources, which are those that edits apply to. With nullopt, all sources
  /// are open.
  void narrow_to(const std::optional<Subset>& sources);
  [[nodiscard]] bool is_narrowed() const { return !a_.other_builds.empty(); }
  [[nodiscard]] Subset open_sources() const;

  [[nodiscard]] const FlagRules& rules(const Recipe& recipe) const;
  [[nodiscard]] Recipe edit(const Recipe& recipe, const Choices& choices) const;
  /// Returns A or B if the recipe's flags compile to the same thing, and otherwise the recipe.
  [[nodiscard]] Recipe known_as(const Recipe& recipe) const;

  program::Built built(const Recipe& recipe);
  /// See ProgramBuilder::assembly.
  std::vector<build::Outcome> assembly(const Recipe& recipe, const Subset& sources,
                                       const Strings& flags) {
    return builder_.assembly(recipe, sources, flags);
  }
  /// See ProgramBuilder::preprocessed.
  std::vector<build::Outcome> preprocessed(const Recipe& recipe, const Subset& sources) {
    return builder_.preprocessed(recipe, sources);
  }
  /// Adds a build that was made elsewhere to the cache.
  void adopt(const Recipe& recipe, program::Built built) {
    builder_.adopt(recipe.key(), std::move(built));
  }
  /// Returns a builder for the caller's own steps, which shares the cache.
  [[nodiscard]] build::Builder step_builder() const { return builder_.builder(); }

  /// These count the distinct recipes built so far, and the compiler runs that they needed.
  [[nodiscard]] int build_count() const { return builder_.builds(); }
  [[nodiscard]] int compilation_count() const { return builder_.compilations(); }

 protected:
  /// Builds A and B. Throws Error if either fails to build, or needs a GPU that is missing.
  std::array<program::Built, 2> build_sides();
  /// Builds the recipes in parallel. With an empty label, it shows no progress.
  std::vector<program::Built> build_all(const std::vector<Recipe>& recipes,
                                        const std::string& label = "");
  /// Builds the recipe, and also `next` if a core would otherwise be idle.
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
