#pragma once

#include <map>
#include <string>

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::program {

/// The placeholder content of an output file that a run did not write.
inline const std::string unwritten_file = "(not written)";

/// The result of one run of a program.
struct Run {
  /// False if it was stopped. Its output is then ignored, unless `stopped_early` is set.
  bool finished = true;
  bool succeeded = true;
  std::string ending = "exit status 0";
  Strings streams;     ///< Stdout, then each output file that the user named.
  std::string errors;  ///< The start of stderr, for messages.
  double seconds = 0;
  double cpu_seconds = 0;
  bool timed_out = false;
  bool crashed = false;
  /// Whether it was stopped because its output so far was enough. If so, only the start of stdout
  /// is known.
  bool stopped_early = false;
  /// What the program itself printed on stderr, without the messages of its run-time libraries.
  std::string standard_error;
  std::map<std::string, std::string> other_files;  ///< The other files that it wrote, by name.
  /// Whether a process that it started was still running some time after it ended, and was killed.
  bool left_process = false;
  /// Copies of the binary files that are too large to be listed in full, by their listings.
  std::map<std::string, fs::path> kept_files;

  /// Returns whether the two runs ended alike and wrote the same bytes.
  [[nodiscard]] bool has_same_output(const Run& other) const {
    return ending == other.ending && streams == other.streams &&
           standard_error == other.standard_error && other_files == other.other_files;
  }
  /// Returns the end of stderr, or else of stdout, where a failed run usually gives its reason.
  [[nodiscard]] std::string_view last_words() const {
    const std::string_view said = trim(errors.empty() ? streams[0] : errors);
    return said.substr(said.size() - std::min<std::size_t>(said.size(), 1000));
  }
  [[nodiscard]] std::size_t output_bytes() const {
    std::size_t bytes = standard_error.size();
    for (const std::string& stream : streams) bytes += stream.size();
    for (const auto& [name, text] : other_files) bytes += text.size();
    return bytes;
  }
};

}  // namespace fpmatrix::program
