#pragma once

#include <string>

#include "driver/experiment/stage.hpp"
#include "support/interrupt.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace fpmatrix::study {

/// One of `count` parts of a matrix.
struct Shard {
  int index = 1;  ///< Counts from 1.
  int count = 0;  ///< 0 if the matrix is not split.
};

using experiment::Stage;

/// The options of a study, as the user typed them.
struct StudyRequest {
  Strings inputs;
  Strings kernels;
  /// If empty, it is "default", or "large" for a program that is slow to build.
  std::string matrix;
  Strings compilers;
  Strings axes;
  Strings variants;
  Strings precisions;
  int size = 4096;
  int seed = 1;
  std::string distribution;
  double timeout_seconds = 10;
  std::string output = "fpmatrix-results";
  int jobs = 1;
  std::vector<double> given_inputs;  ///< No option sets it: see kernel::InputOptions.
  Strings launcher;
  Strings compiler_launcher;
  int target_sm = 0;
  bool groups_only = false;  ///< If true, a program's results are grouped but not explained.
  bool times = false;        ///< Whether to time a program's variants, and recommend one.
  double budget_seconds = 0;
  Deadline::Time deadline = Deadline::Time::max();  ///< When the budget is spent.
  Stage stage = Stage::whole;
  Shard shard;
  /// The command line, as a saved study stores it. See saved_study.hpp.
  Json command;
  /// The saved study to resume, or null. `saved_in` lists the folders that hold its files.
  Json saved;
  std::vector<fs::path> saved_in;

  [[nodiscard]] bool is_out_of_time() const { return std::chrono::steady_clock::now() >= deadline; }
  [[nodiscard]] bool is_resumed() const { return !saved.is_null(); }
  /// Returns the folder that caches builds, inputs and outputs for the next run.
  [[nodiscard]] fs::path work_folder() const { return fs::path(output) / "work"; }
  [[nodiscard]] bool has_output(const fs::path& folder) const {
    return fs::weakly_canonical(folder / "work") == fs::weakly_canonical(work_folder());
  }
};

/// Splits the values of a repeatable option at commas, and returns all the words.
inline Strings listed(const Strings& options) {
  Strings words;
  for (const std::string& option : options) {
    for (const std::string_view word : split(option, ',')) {
      if (!trim(word).empty()) words.emplace_back(trim(word));
    }
  }
  return words;
}

/// Returns the --compiler options that give a path. A command that reproduces a variant needs them
/// to find its compiler.
inline Strings compilers_by_path(const StudyRequest& request) {
  Strings words;
  for (const std::string& compiler : listed(request.compilers)) {
    if (has_text(compiler, "/")) append(words, {"--compiler", compiler});
  }
  return words;
}

}  // namespace fpmatrix::study
