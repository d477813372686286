#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/build/builder.hpp"
#include "driver/subject/program/precompiled.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// Edited copies of the sources, which are compiled instead of the originals.
struct Overlay {
  struct Source {
    fs::path file;    ///< If empty, the original source is compiled.
    Strings flags;    ///< These go before all other flags.
    fs::path object;  ///< If not empty, it is linked as it is, and nothing is compiled.
  };
  std::string id;  ///< Identifies the content, which can change while the paths stay the same.
  std::vector<Source> sources;  ///< One entry for each of the program's sources, or empty.
  Strings link_inputs;
};

/// One way to make an executable of the program.
struct Recipe {
  Build build;
  std::optional<Strings> link_flags;  ///< If set, these replace the build's flags when linking.
  /// Builds that replace `build` for single sources, by index. Flag edits do not apply to them.
  std::map<std::size_t, Build> other_builds;
  Overlay overlay;
  Launch launch;

  [[nodiscard]] const Build& build_of(std::size_t source) const;
  [[nodiscard]] const Strings& linking() const { return link_flags ? *link_flags : build.flags; }
  [[nodiscard]] Recipe with(const Strings& more) const;
  /// Returns the recipe with these variables, for building and for running, in place of its own.
  [[nodiscard]] Recipe with_variables(const Variables& variables) const;
  [[nodiscard]] std::string key() const;
};

struct Built {
  build::Outcome outcome;          ///< The outcome of the step that failed, if one did.
  std::vector<fs::path> objects;   ///< One for each source. Equal objects have the same path.
  fs::path executable;             ///< See Runnable. Equal ones have the same path.
  std::vector<fs::path> binaries;  ///< The executable and its own shared libraries.
  std::vector<fs::path> depfiles;  ///< One for each source. Those of Fortran sources do not exist.
  std::vector<Strings> commands;   ///< The first few compilations, and the links.
  std::string warnings;
  std::set<std::string> linked;  ///< The files that the linker read: "/usr/.../crtfastmath.o".

  [[nodiscard]] bool ok() const { return outcome.ok; }
  /// Returns whether the source is the file, or may include it.
  [[nodiscard]] bool may_read(std::size_t source, const fs::path& file) const;
  /// Returns the failed command and what it printed.
  [[nodiscard]] std::string failure() const;
};

/// Builds a program in many ways. A source is compiled once for each set of flags, and equal
/// objects are linked once.
class ProgramBuilder {
 public:
  ProgramBuilder(Program program, fs::path folder, int jobs);

  /// Builds the recipes in parallel. An empty label shows no progress.
  std::vector<Built> build(const std::vector<Recipe>& recipes, const std::string& label = "");

  /// Compiles these sources of the recipe to assembly, with `flags` added. The assembly is in
  /// `Outcome::log` for a source that compiles.
  std::vector<build::Outcome> assembly(const Recipe& recipe,
                                       const std::vector<std::size_t>& sources,
                                       const Strings& flags);
  /// Preprocesses these sources, and keeps the macros' definitions. The text is in `Outcome::log`.
  std::vector<build::Outcome> preprocessed(const Recipe& recipe,
                                           const std::vector<std::size_t>& sources);
  /// Runs the step together with the next compilations, so that its output is ready when needed.
  void prefetch(build::Step step) { prefetched_.push_back(std::move(step)); }

  /// Adds a build that was made elsewhere to the cache.
  void adopt(const std::string& recipe_key, Built built) { built_[recipe_key] = std::move(built); }

  /// Returns a Builder in the same folder, for the caller's own steps.
  [[nodiscard]] build::Builder builder() const { return {folder_, jobs_}; }

  [[nodiscard]] bool has_built(const Recipe& recipe) const { return built_.contains(recipe.key()); }
  /// Returns the number of distinct recipes so far.
  [[nodiscard]] int builds() const { return static_cast<int>(built_.size()); }
  /// Returns the number of compiler runs so far.
  [[nodiscard]] int compilations() const { return compilations_; }

 private:
  /// A source's object, or why there is none.
  struct Compiled {
    build::Outcome outcome;
    fs::path object;
    fs::path depfile;
  };

  /// Queues the compilation of a source and returns its output. With `assembly_flags`, the output
  /// is assembly.
  fs::path add_compilation(build::Builder& builder, const Build& build, const Overlay& overlay,
                           std::size_t source, const Strings* assembly_flags = nullptr);
  void compile(const std::vector<Recipe>& recipes, const std::string& label);
  void link(const std::vector<Recipe>& recipes, const std::string& label);
  [[nodiscard]] fs::path keep_by_content(const fs::path& file) const;

  Program program_;
  fs::path folder_;
  int jobs_;
  std::vector<std::vector<std::size_t>> module_needs_;
  std::vector<std::set<fs::path>> includes_;  ///< The files that each Fortran source includes.
  PrecompiledHeaders headers_;
  std::map<std::string, Compiled> compiled_;
  std::map<std::string, Built> built_;
  std::vector<build::Step> prefetched_;
  int compilations_ = 0;
};

}  // namespace fpmatrix::program
