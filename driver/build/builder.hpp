#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::build {

/// Stand-ins within a Step's command.
inline const std::string output_word = "<output>";
inline const std::string depfile_word = "<depfile>";
inline const std::string target_word = "<target>";

/// One command that makes one file.
struct Step {
  std::string name;  ///< Shown as progress. Its extension is the output's.
  /// Writes `output_word`, or else its stdout is the output. If it names `depfile_word`, it writes
  /// there a Make rule for `target_word`, as `-MD -MF <depfile> -MT <target>` does.
  Strings command;
  std::vector<fs::path> inputs;  ///< Absolute: sources, or the outputs of earlier steps.
  std::string tool_identity;     ///< Changes whenever the tool does.
  fs::path folder;               ///< Where the command runs. Empty: the builder's folder.
  /// A refusal is the answer, as for a probe, and is remembered. Other failures are tried again.
  bool remember_failure = false;
  /// Passes files in the builder's folder by name alone, for nvcc, which hands paths to a shell.
  bool bare_names = false;
  /// Words put before the command when it runs, such as ccache. They do not change what it makes.
  Strings launcher;
  /// If any: the plain command that people are shown, where `command` takes a shortcut.
  Strings shown;
  /// Starts before the others, so that no core waits for it at the end. Its inputs must be slow
  /// too.
  bool is_slow = false;
};

struct Outcome {
  bool ok = false;
  std::string log;  ///< What the command printed; if an input failed, what that one printed.
  Strings command;  ///< With real paths; if an input failed, that one's.
};

/// Runs steps through Ninja. An output is named by the digest of its step, so equal steps are one
/// step, and a folder that is used again rebuilds only what changed.
class Builder {
 public:
  Builder(const fs::path& folder, int jobs);

  /// Queues the step, and returns the absolute path of its output.
  fs::path add(const Step& step);
  /// Runs all queued steps, and goes on past failures. An empty label shows no progress.
  void build(const std::string& label);
  /// Writes down all steps so far, for listed_steps_are_current.
  void list_steps() const;

  /// Of a step that has been built.
  [[nodiscard]] Outcome outcome(const fs::path& output) const;

  /// How many commands have really been run, by the extension of their output (".o", ...).
  [[nodiscard]] const std::map<std::string, int>& commands_run() const { return commands_run_; }
  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] int jobs() const { return jobs_; }

 private:
  void note_inputs(const std::set<fs::path>& outputs) const;

  fs::path folder_;
  int jobs_;
  std::map<fs::path, Step> steps_;
  std::vector<fs::path> queued_;
  std::map<std::string, int> commands_run_;
};

/// Whether none of the steps that a Builder has listed in this folder would run again.
bool listed_steps_are_current(const fs::path& folder);

}  // namespace fpmatrix::build
