#pragma once

#include <map>
#include <vector>

#include "driver/experiment/kernel/code_store.hpp"
#include "driver/experiment/kernel/known_units.hpp"
#include "driver/experiment/kernel/saved_binaries.hpp"
#include "driver/experiment/stage.hpp"

namespace fpmatrix::experiment {

/// Cases wanted of each configuration.
using Requests = std::map<plan::Configuration, kernel::Cases>;

/// What a lab may do, and what it has to begin with.
struct KernelExperimentOptions {
  Stage stage = Stage::whole;
  bool can_build = true;
  Strings compiler_launcher;
  SavedBinaries saved_binaries;
  KnownUnits units;
};

/// Builds and runs whatever is asked of it, once.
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

  /// Afterwards each case that the back end has the precision for has an observation, unless that
  /// is beyond the lab's means.
  void observe(const Requests& requests, const std::string& label);
  /// Times cases that ran. One whose bits change on the way is marked nondeterministic.
  void time(const Requests& requests);
  /// For back ends whose code is not read: recovers the order of each case that ran, and the
  /// baseline's. One whose bits change on the way is marked nondeterministic.
  /// With `baseline_anyway`, the baseline's is recovered though no such back end ran the case.
  void replay(const Requests& requests, const plan::Configuration& baseline,
              bool baseline_anyway = false);

  [[nodiscard]] const Variant& variant(const plan::Configuration& configuration) const {
    return variants_.at(configuration.id());
  }
  [[nodiscard]] const std::map<std::string, Variant>& variants() const { return variants_; }
  /// Nothing if the case was not asked of the configuration.
  [[nodiscard]] std::optional<Observation> seen(const plan::Configuration& configuration,
                                                const kernel::Case& instance) const;
  /// Whether any build, listing or run has failed. Another try may go better.
  [[nodiscard]] bool had_trouble() const { return has_failed_ || runner_.has_failed(); }
  [[nodiscard]] const KnownUnits& units() const { return options_.units; }
  [[nodiscard]] const SavedBinaries& saved_binaries() const { return options_.saved_binaries; }
  /// The variant must have been built for the case.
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
  /// By compiler and compile flags: variants that differ only in how they link share these.
  std::map<Strings, std::vector<KernelBinary>> compiled_;
  std::map<std::string, fs::path> first_with_content_;
};

}  // namespace fpmatrix::experiment
