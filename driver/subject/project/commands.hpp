#pragma once

#include <map>
#include <optional>

#include "driver/build/write_guard.hpp"
#include "driver/subject/program/program.hpp"
#include "driver/toolchain/program_names.hpp"

namespace fpmatrix::project {

/// One command of a build.
struct Invocation {
  fs::path folder;
  Strings words;
};

/// Splits a shell line at && into commands. A `cd` sets the folder of the commands after it.
std::vector<Invocation> invocations_of(const std::string& line, fs::path folder);

/// A parsed command of a compiler or of ar.
struct Action {
  enum class Kind { preprocess, compile, archive, link, device_link };

  struct Word {
    std::string text;
    bool is_file = false;  ///< Whether it is an input file. If so, its path is absolute.
  };

  Kind kind = Kind::link;
  std::string tool;
  fs::path folder;
  /// The arguments, without those that choose the output. Each option is joined to its value if
  /// possible.
  std::vector<Word> words;
  fs::path output;  ///< An absolute path, or empty if the compiler chooses the name.
  std::optional<program::Language> forced_language;

  [[nodiscard]] Strings flags() const;
};

/// Parses a command of a compiler or of ar. Returns nothing for any other command.
std::optional<Action> read_action(const Invocation& invocation);

/// Runs a step of the user's build and returns its stdout. If it fails, this throws Error with the
/// command and its log.
std::string run_build_step(const Invocation& invocation, const std::string& shown,
                           const build::WriteGuard* guard = nullptr,
                           const std::map<std::string, std::string>& environment = {});

}  // namespace fpmatrix::project
