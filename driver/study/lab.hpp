#pragma once

#include <deque>
#include <map>
#include <vector>

#include "driver/backend/flag_prober.hpp"
#include "driver/run/jobs.hpp"
#include "driver/study/code_store.hpp"

namespace fpmatrix::study {

/// One translation unit of kernels, built one way.
struct Binary {
  Strings symbols;
  fs::path compiled;
  backend::Product product;
  std::vector<Strings> commands;
  std::string failure;  ///< Why it did not build: the tool's output.
};

struct Variant {
  plan::Configuration configuration;
  const backend::FlagVerdict* refusal = nullptr;
  std::deque<Binary> binaries;
  std::map<const kernel::Case*, run::Observation> observations;
  std::map<const kernel::Case*, std::shared_ptr<const order::Model>> models;

  [[nodiscard]] const Binary* binary_of(const kernel::Case& instance) const;
};

/// Cases wanted of each configuration.
using Requests = std::map<plan::Configuration, kernel::Cases>;

/// Builds and runs whatever is asked of it, once.
class Lab {
 public:
  Lab(const backend::Backends& backends, backend::FlagProber& prober, build::Builder& builder,
      const run::JobRunner& runner)
      : backends_(backends), prober_(prober), builder_(builder), runner_(runner) {}

  /// Afterwards each case that the back end has the precision for has an observation.
  void observe(const Requests& requests, const std::string& label);
  /// Times cases that ran. One whose bits change on the way is marked nondeterministic.
  void time(const Requests& requests);
  /// For back ends whose code is not read: recovers the order of each case that ran, and the
  /// baseline's. One whose bits change on the way is marked nondeterministic.
  void replay(const Requests& requests, const plan::Configuration& baseline);

  [[nodiscard]] const Variant& variant(const plan::Configuration& configuration) const {
    return variants_.at(configuration.id());
  }
  [[nodiscard]] const std::map<std::string, Variant>& variants() const { return variants_; }
  /// Nothing if the case was not asked of the configuration.
  [[nodiscard]] std::optional<attribute::Seen> seen(const plan::Configuration& configuration,
                                                    const kernel::Case& instance) const;
  /// The variant must have been built for the case.
  [[nodiscard]] run::Job job(const Variant& variant, const kernel::Case& instance) const;

 private:
  using Pending = std::vector<std::pair<Variant*, Binary*>>;
  void queue_compiles(Variant& variant, const kernel::Cases& cases, Pending& pending);
  void finish(const Pending& pending, const std::string& label);
  void note_failures(const Pending& pending);

  const backend::Backends& backends_;
  backend::FlagProber& prober_;
  build::Builder& builder_;
  const run::JobRunner& runner_;
  CodeStore code_;
  std::map<std::string, Variant> variants_;
  /// By compiler and compile flags: variants that differ only in how they link share these.
  std::map<Strings, std::vector<Binary>> compiled_;
  std::map<std::string, fs::path> first_with_content_;
};

}  // namespace fpmatrix::study
