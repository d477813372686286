#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace fpmatrix::build {

/// Placeholders in a Step's command.
inline const std::string output_word = "<output>";
inline const std::string depfile_word = "<depfile>";
inline const std::string target_word = "<target>";

/// One command that makes one file.
struct Step {
  std::string name;  ///< The name that progress shows. The output gets the same extension.
  /// The command writes to `output_word`. If it lacks that word, its stdout is the output. If it
  /// has `depfile_word`, it writes a Make rule for `target_word` there, as `-MD -MF <depfile> -MT
  /// <target>` does.
  Strings command;
  std::vector<fs::path> inputs;  ///< Absolute paths of sources, or of earlier steps' outputs.
  std::string tool_identity;     ///< A text that changes whenever the tool does.
  fs::path folder;               ///< The working directory. If empty, the builder's folder is used.
  /// If true, a rejection by the tool is cached as the step's result, as a flag probe needs. Other
  /// failures are always retried.
  bool remember_failure = false;
  /// If true, files in the builder's folder are passed by name alone. nvcc needs this, because it
  /// passes paths to a shell.
  bool bare_names = false;
  /// Words put before the command when it runs, such as ccache. They do not change what it makes.
  Strings launcher;
  /// If `command` takes a shortcut, this is the equivalent plain command to show to users.
  Strings shown;
  /// A slow step starts before the others, so that cores do not sit idle at the end. The steps that
  /// make its inputs must be slow too.
  bool is_slow = false;
  /// If true, the command's program is a compiler that may be started once for many steps.
  bool may_use_server = false;
};

struct Outcome {
  bool ok = false;
  std::string log;  ///< What the command printed, or what a failed input's command printed.
  Strings command;  ///< The command with real paths, or that of a failed input.
};

/// Runs steps through Ninja. An output is named by the digest of its step, so equal steps are one
/// step, and a folder that is used again rebuilds only what changed.
class Builder {
 public:
  Builder(const fs::path& folder, int jobs);

  /// Queues the step, and returns the absolute path of its output.
  fs::path add(const Step& step);
  /// Returns the path that add() would return.
  [[nodiscard]] fs::path output_of(const Step& step) const;
  /// Runs all queued steps, and goes on past failures. An empty label shows no progress.
  void build(const std::string& label);
  /// Saves a list of all steps so far, which listed_steps_are_current reads.
  void list_steps() const;

  /// Returns the outcome of the step that makes `output`. Call build() first.
  [[nodiscard]] Outcome outcome(const fs::path& output) const;

  /// Returns how many commands really ran, by the extension of their output, such as ".o".
  [[nodiscard]] const std::map<std::string, int>& commands_run() const { return commands_run_; }
  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] int jobs() const { return jobs_; }

 private:
  void guard_users_folders(const std::set<fs::path>& outputs, Command& ninja) const;
  void use_servers(const std::set<fs::path>& outputs, Command& ninja) const;
  void note_inputs(const std::set<fs::path>& outputs) const;

  fs::path folder_;
  int jobs_;
  std::map<fs::path, Step> steps_;
  std::vector<fs::path> queued_;
  std::map<std::string, int> commands_run_;
};

/// Returns whether all the steps that Builder::list_steps saved in this folder are up to date.
bool listed_steps_are_current(const fs::path& folder);

}  // namespace fpmatrix::build
