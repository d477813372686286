#pragma once

#include <string>

#include "driver/experiment/stage.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace fpmatrix::study {

/// One of `count` parts of a matrix.
struct Shard {
  int index = 1;  ///< From 1.
  int count = 0;  ///< 0: the matrix is not split.
};

using experiment::Stage;

/// What `fpmatrix study` was asked, as typed.
struct StudyRequest {
  Strings inputs;
  Strings kernels;
  std::string matrix = "default";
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
  bool groups_only = false;  ///< A program's results are not explained.
  Stage stage = Stage::whole;
  Shard shard;
  /// The command line, for a study that is saved: see saved_study.hpp.
  Json command;
  /// The saved study that this one goes on from, or null; and the folders that hold its files.
  Json saved;
  std::vector<fs::path> saved_in;

  [[nodiscard]] bool is_resumed() const { return !saved.is_null(); }
  /// Builds, inputs and outputs, kept for the next run.
  [[nodiscard]] fs::path work_folder() const { return fs::path(output) / "work"; }
  [[nodiscard]] bool has_output(const fs::path& folder) const {
    return fs::weakly_canonical(folder / "work") == fs::weakly_canonical(work_folder());
  }
};

/// The words of options that repeat or take a list with commas.
inline Strings listed(const Strings& options) {
  Strings words;
  for (const std::string& option : options) {
    for (const std::string_view word : split(option, ',')) {
      if (!trim(word).empty()) words.emplace_back(trim(word));
    }
  }
  return words;
}

/// The options without which a command that names a variant would not find its compiler.
inline Strings compilers_by_path(const StudyRequest& request) {
  Strings words;
  for (const std::string& compiler : listed(request.compilers)) {
    if (has_text(compiler, "/")) append(words, {"--compiler", compiler});
  }
  return words;
}

}  // namespace fpmatrix::study
