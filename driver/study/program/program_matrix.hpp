#pragma once

#include "driver/experiment/program/program_experiments.hpp"
#include "driver/study/program/program_case.hpp"
#include "driver/study/program/studied_program.hpp"
#include "driver/study/study.hpp"

namespace fpmatrix::study {

/// Builds and runs a program under the variants of a study. Each stage leaves records that can be
/// saved, so the builds may be made on a login node and the runs in shards.
class ProgramMatrix {
 public:
  /// For a resumed study, `program` is empty and the packed program is run.
  ProgramMatrix(StudyContext& context, const ProgramInput& input,
                std::optional<program::Program> program);

  /// Builds the variant alone. Returns false if its build was cached.
  bool build_baseline(const plan::Configuration& variant);
  /// Builds and runs the plan, as far as the request's stage asks.
  void run_plan(const Variants& plan);
  /// Builds and runs more variants. The plan must have been run by this process.
  void run_follow_ups(const Variants& variants, const std::string& label);
  /// Times each distinct executable that succeeds. The plan must have been run by this process.
  void time_variants();
  /// Releases the folder that runs use, so that `explain` can use it.
  void end_runs() { experiments_.reset(); }

  [[nodiscard]] std::optional<experiment::Observation> observation(
      const plan::Configuration& variant) const;
  /// Returns a planned variant's `status`, with its `reason` and its `result` if it has them.
  [[nodiscard]] Json outcome_of(const plan::Configuration& variant) const;
  [[nodiscard]] Json variant_json(const plan::Configuration& variant) const;
  /// Returns a digest of the two variants' builds, their sources and their output.
  [[nodiscard]] std::string digest_of_pair(const plan::Configuration& model,
                                           const plan::Configuration& variant) const;

  /// Returns the program as read from the user's files. A resumed study reads them on the first
  /// call.
  const program::Program& users_program();
  program::Recipe recipe_of(const plan::Configuration& variant);

  [[nodiscard]] const fs::path& scratch() const { return scratch_; }
  /// Returns the program's name, main source, digests, arguments and options.
  [[nodiscard]] const Json& about() const { return about_; }
  /// Returns what was printed, by result.
  [[nodiscard]] const Records& outputs() const { return outputs_; }
  [[nodiscard]] const SourceDigests& sources() const { return files_; }
  [[nodiscard]] int compilations() const { return compiles_; }
  [[nodiscard]] Json saved() const;

 private:
  using Builds = std::map<std::string, program::Built>;

  void restore(const Json& work);
  /// Builds the variants, except those with a flag that failed its probe.
  Builds build(Variants variants, const std::string& label);
  void build_matrix();
  /// Runs the variants that can run on this machine, and returns them.
  Variants run(const Builds& builds, Variants variants);
  void run_builds();
  void keep_device_code();
  [[nodiscard]] program::Program unpacked() const;
  [[nodiscard]] std::string obstacle(const plan::Configuration& variant) const;

  const StudyRequest& request_;
  const StudySetup& setup_;
  const ProgramInput& input_;
  std::optional<program::Program> program_;
  fs::path work_;
  backend::FlagProber& prober_;
  fs::path scratch_;
  std::map<std::string, toolchain::Compiler> drivers_;  ///< By the id of the plan's compiler.
  std::optional<program::ProgramBuilder> builder_;
  std::optional<experiment::ProgramExperiments> experiments_;
  Variants plan_;
  int compiles_ = 0;

  Json about_;
  Json packed_;
  SourceDigests files_;
  Records outputs_;
  // These are keyed by variant id.
  Builds builds_;
  Records outcomes_;
  std::map<std::string, std::map<std::string, Strings>> device_code_;  ///< The files of each view.
  std::map<std::string, experiment::Observation> follow_ups_;
};

}  // namespace fpmatrix::study
