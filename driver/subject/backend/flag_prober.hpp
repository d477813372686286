#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/subject/backend/backend.hpp"

namespace fpmatrix::backend {

/// What one compiler does with the flags of one axis value.
struct FlagVerdict {
  enum Kind { works, rejected, ignored };

  std::string compiler;
  std::string axis;
  std::string value;
  Strings flags;
  Kind kind = works;
  std::string reason;

  [[nodiscard]] const char* kind_name() const {
    return kind == works ? "works" : kind == rejected ? "rejected" : "ignored";
  }
};

/// Builds kernels/runners/flag_probe.cpp with and without each flag. A flag works only if it is
/// accepted and changes the output, because compilers silently ignore some flags.
class FlagProber {
 public:
  FlagProber(const Backends& backends, build::Builder& builder)
      : backends_(backends), builder_(builder) {}

  /// Probes the values of these configurations that have not been probed yet.
  void probe(const std::vector<plan::Configuration>& configurations);

  /// Returns the verdict on the first flag that does not work, or null if all work. The
  /// configuration must have been probed.
  [[nodiscard]] const FlagVerdict* refusal(const plan::Configuration& configuration) const;
  /// Returns the configuration without the parts of an umbrella for which its compiler has no
  /// working flag.
  [[nodiscard]] plan::Configuration supported(plan::Configuration configuration) const;

  [[nodiscard]] std::vector<FlagVerdict> verdicts() const;
  [[nodiscard]] bool has_probed(const plan::Configuration& configuration) const;

  /// Returns the verdicts as JSON, so that a machine that cannot probe can restore them.
  [[nodiscard]] Json saved() const;
  void restore(const Json& saved);

 private:
  [[nodiscard]] const FlagVerdict* failed_verdict(const plan::Configuration& configuration,
                                                  const plan::Axis& axis) const;

  const Backends& backends_;
  build::Builder& builder_;
  std::map<std::string, FlagVerdict> verdicts_;
};

/// Returns the line of a tool's output that best says why it failed.
std::string first_error_line(const std::string& log);

}  // namespace fpmatrix::backend
