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

/// A scratch copy of the sources, compiled in their place.
struct Overlay {
  struct Source {
    fs::path file;    ///< Empty: the original.
    Strings flags;    ///< Go before all others.
    fs::path object;  ///< If not empty, it is linked as it is, and nothing is compiled.
  };
  std::string id;               ///< Stands for the content, which can change under one path.
  std::vector<Source> sources;  ///< One for each of the program's, or none.
  Strings link_inputs;
};

/// One way to make an executable of the program.
struct Recipe {
  Build build;
  std::optional<Strings> link_flags;  ///< In place of the build's, when linking.
  std::map<std::size_t, Build>
      other_builds;  ///< For single sources, by index. No edit reaches them.
  Overlay overlay;

  [[nodiscard]] const Build& build_of(std::size_t source) const;
  [[nodiscard]] const Strings& linking() const { return link_flags ? *link_flags : build.flags; }
  [[nodiscard]] Recipe with(const Strings& more) const;
  [[nodiscard]] std::string key() const;
};

struct Built {
  build::Outcome outcome;          ///< Of the step that failed, if one did.
  std::vector<fs::path> objects;   ///< One for each source. Equal content has one path.
  fs::path executable;             ///< Likewise.
  std::vector<fs::path> binaries;  ///< The executable and its own shared libraries.
  std::vector<fs::path> depfiles;  ///< One for each source; not written for Fortran.
  std::vector<Strings> commands;   ///< The first few compilations, and the links.
  std::string warnings;
  std::set<std::string> linked;  ///< The files that the linker read: "/usr/.../crtfastmath.o".

  [[nodiscard]] bool ok() const { return outcome.ok; }
  /// Whether the source is, or may include, the file.
  [[nodiscard]] bool may_read(std::size_t source, const fs::path& file) const;
  /// The failed command and what it printed.
  [[nodiscard]] std::string failure() const;
};

/// Builds a program in many ways. A source is compiled once for each set of flags, and equal
/// objects are linked once.
class ProgramBuilder {
 public:
  ProgramBuilder(Program program, fs::path folder, int jobs);

  /// Builds them side by side. An empty label shows no progress.
  std::vector<Built> build(const std::vector<Recipe>& recipes, const std::string& label = "");

  /// Compiles these sources of the recipe to assembly, with `flags` added. The assembly is in
  /// `Outcome::log` for a source that compiles.
  std::vector<build::Outcome> assembly(const Recipe& recipe,
                                       const std::vector<std::size_t>& sources,
                                       const Strings& flags);
  /// Starts the step beside the next compilations, for a caller that will ask for it later.
  void prefetch(build::Step step) { prefetched_.push_back(std::move(step)); }

  /// Takes a build that was made elsewhere.
  void adopt(const std::string& recipe_key, Built built) { built_[recipe_key] = std::move(built); }

  /// For steps of the caller's own.
  [[nodiscard]] build::Builder builder() const { return {folder_, jobs_}; }

  [[nodiscard]] bool has_built(const Recipe& recipe) const { return built_.contains(recipe.key()); }
  /// Distinct recipes so far, and the compiler runs that they took.
  [[nodiscard]] int builds() const { return static_cast<int>(built_.size()); }
  [[nodiscard]] int compilations() const { return compilations_; }

 private:
  /// A source's object, or why there is none.
  struct Compiled {
    build::Outcome outcome;
    fs::path object;
    fs::path depfile;
  };

  /// With `assembly_flags`, the step stops at assembly.
  fs::path add_compilation(build::Builder& builder, const Build& build, const Overlay& overlay,
                           std::size_t source, const Strings* assembly_flags = nullptr);
  void compile(const std::vector<Recipe>& recipes, const std::string& label);
  void link(const std::vector<Recipe>& recipes, const std::string& label);
  [[nodiscard]] fs::path keep_by_content(const fs::path& file) const;

  Program program_;
  fs::path folder_;
  int jobs_;
  std::vector<std::vector<std::size_t>> module_needs_;
  std::vector<std::set<fs::path>> includes_;  ///< Of each Fortran source.
  PrecompiledHeaders headers_;
  std::map<std::string, Compiled> compiled_;
  std::map<std::string, Built> built_;
  std::vector<build::Step> prefetched_;
  int compilations_ = 0;
};

}  // namespace fpmatrix::program
