#pragma once

#include <map>
#include <vector>

#include "driver/experiment/kernel/code_store.hpp"
#include "driver/experiment/kernel/known_units.hpp"
#include "driver/experiment/kernel/saved_binaries.hpp"
#include "driver/experiment/stage.hpp"

namespace fpmatrix::experiment {

/// The cases to run in each variant.
using Requests = std::map<plan::Configuration, kernel::Cases>;

/// Limits and saved records for KernelExperiments.
struct KernelExperimentOptions {
  Stage stage = Stage::whole;
  bool can_build = true;
  Strings compiler_launcher;
  SavedBinaries saved_binaries;
  KnownUnits units;
};

/// Builds and runs kernel cases in variants, and caches the results so that none is made twice.
class KernelExperiments {
 public:
  KernelExperiments(const backend::Backends& backends, backend::FlagProber& prober,
                    build::Builder& builder, const kernel::JobRunner& runner,
                    KernelExperimentOptions options = {})
      : backends_(backends),
        prober_(prober),
        builder_(builder),
        runner_(runner),
        options_(std::move(options)) {}

  /// Builds and runs the requested cases. Each case that the back end supports then has an
  /// observation, unless the options rule out the build or run that it needs.
  void observe(const Requests& requests, const std::string& label);
  /// Times the cases that ran. A case whose result changes is marked nondeterministic.
  void time(const Requests& requests);
  /// Recovers the summation order of each case that ran, and of the baseline, for back ends whose
  /// code is not disassembled. A case whose result changes is marked nondeterministic. With
  /// `baseline_anyway`, the baseline's order is recovered even if no such back end ran the case.
  void replay(const Requests& requests, const plan::Configuration& baseline,
              bool baseline_anyway = false);

  [[nodiscard]] const Variant& variant(const plan::Configuration& configuration) const {
    return variants_.at(configuration.id());
  }
  [[nodiscard]] const std::map<std::string, Variant>& variants() const { return variants_; }
  /// Returns the case's observation in the variant, or nothing if there is none.
  [[nodiscard]] std::optional<Observation> seen(const plan::Configuration& configuration,
                                                const kernel::Case& instance) const;
  /// Returns whether any build, disassembly or run has failed. A retry may succeed.
  [[nodiscard]] bool had_failure() const { return has_failed_ || runner_.has_failed(); }
  [[nodiscard]] const KnownUnits& units() const { return options_.units; }
  [[nodiscard]] const SavedBinaries& saved_binaries() const { return options_.saved_binaries; }
  /// Returns the job that runs the case. The variant must have been built for the case.
  [[nodiscard]] kernel::Job job(const Variant& variant, const kernel::Case& instance) const;

 private:
  using Pending = std::vector<std::pair<Variant*, KernelBinary*>>;
  void take_saved_binaries(Variant& variant, kernel::Cases& cases, Pending& taken);
  void read_code(const Pending& binaries);
  void queue_compiles(Variant& variant, const kernel::Cases& cases, Pending& pending);
  void finish(const Pending& pending, const std::string& label);
  void note_failures(const Pending& pending);

  const backend::Backends& backends_;
  backend::FlagProber& prober_;
  build::Builder& builder_;
  const kernel::JobRunner& runner_;
  KernelExperimentOptions options_;
  CodeStore code_;
  bool has_failed_ = false;
  std::map<std::string, Variant> variants_;
  /// Keyed by compiler and compile flags, so variants that differ only in linking share objects.
  std::map<Strings, std::vector<KernelBinary>> compiled_;
  std::map<std::string, fs::path> first_with_content_;
};

}  // namespace fpmatrix::experiment
