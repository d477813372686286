#pragma once

#include "driver/experiment/observation.hpp"
#include "driver/experiment/program/program_experiments.hpp"

// Finds out which binaries a run loads, and changes them as they are loaded.
namespace fpmatrix::experiment {

/// An executable or a shared library that some process of a run loaded.
struct LoadedFile {
  std::string name;  ///< The name by which a library was asked for. It is empty for an executable.
  fs::path path;     ///< Where the program finds it.
  fs::path file;     ///< Where it can be read, which is elsewhere if fpmatrix built it.

  [[nodiscard]] bool is_library() const { return !name.empty(); }
};
using LoadedFiles = std::vector<LoadedFile>;

struct LoadedCode {
  LoadedFiles files;     ///< In the order of loading, without fpmatrix's own.
  ControlWords control;  ///< Those of a process that ended with others than the usual ones.
};

/// Runs the recipe, and returns what it loaded.
LoadedCode find_loaded_code(ProgramExperiments& experiments, const Recipe& recipe);
/// Throws Error if the command to run loads an old copy of something that is rebuilt, or nothing
/// that is. No flag could then change its output.
void require_rebuilt_code_to_run(ProgramExperiments& experiments);
/// Returns the file that the recipe's runs find at this path.
fs::path file_at(ProgramExperiments& experiments, const Recipe& recipe, const fs::path& path);
bool is_static_executable(const fs::path& file);
/// Returns the files of `ours` whose content none of `theirs` has.
LoadedFiles only_in(const LoadedCode& ours, const LoadedCode& theirs);
/// Returns the file among `others` that plays the same part, or null.
const LoadedFile* counterpart_of(const LoadedFile& file, const LoadedFiles& others);

struct CodePatch {
  std::int64_t address = 0;
  std::string bytes;
  bool is_new_code = false;  ///< See loader::PatchHeader.
};

/// Changes to what a run loads. No file is changed.
class LoaderChanges {
 public:
  void swap(const LoadedFile& library, const LoadedFile& replacement);
  void patch(const LoadedFile& binary, const CodePatch& patch);
  /// Returns the options with which a run has these changes.
  [[nodiscard]] program::RunOptions options(const ProgramBuilds& builds) const;

 private:
  std::map<std::string, fs::path> swaps_;
  std::map<std::string, std::string> patches_;
};

}  // namespace fpmatrix::experiment
