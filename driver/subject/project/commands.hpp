#pragma once

#include <map>
#include <optional>

#include "driver/subject/program/program.hpp"
#include "driver/toolchain/program_names.hpp"

namespace fpmatrix::project {

/// One command of a build.
struct Invocation {
  fs::path folder;
  Strings words;
};

/// The commands of a shell line that joins them with &&, and may change folder on the way.
std::vector<Invocation> invocations_of(const std::string& line, fs::path folder);

/// The words, with each @FILE replaced by the words in it.
Strings with_response_files(const Strings& words, const fs::path& folder);

/// What a command of a compiler or of ar does.
struct Action {
  enum class Kind { preprocess, compile, archive, link, device_link };

  struct Word {
    std::string text;
    bool is_file = false;  ///< An input. Its path is then absolute.
  };

  Kind kind = Kind::link;
  std::string tool;
  fs::path folder;
  /// Less those that choose what is written, and with each option joined to its value if it can be.
  std::vector<Word> words;
  fs::path output;  ///< Absolute. Empty if a compiler is left to choose it.
  std::optional<program::Language> forced_language;

  [[nodiscard]] Strings flags() const;
};

/// Nothing for any other command.
std::optional<Action> read_action(const Invocation& invocation);

/// Runs a step of the user's build. Throws Error, with the command and its log, if it fails.
std::string run_build_step(const Invocation& invocation, const std::string& shown,
                           const std::map<std::string, std::string>& environment = {});

}  // namespace fpmatrix::project
