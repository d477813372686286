#pragma once

#include <optional>
#include <string>

#include "driver/plan/catalog.hpp"
#include "driver/toolchain/compiler.hpp"

namespace fpmatrix::plan {

struct Flags {
  Strings compile;
  Strings link;
};

/// A compiler, and a value for each axis of its back end.
class Configuration {
 public:
  /// Defaults, then `chosen`, then all that those imply. The arguments must outlive it.
  Configuration(const AxisSet& axes, const toolchain::Compiler& compiler,
                const AxisChoices& chosen = {});

  [[nodiscard]] const AxisSet& axis_set() const { return *axes_; }
  [[nodiscard]] const toolchain::Compiler& compiler() const { return *compiler_; }
  [[nodiscard]] const std::string& value(const Axis& axis) const { return chosen(axis).name; }
  [[nodiscard]] const AxisValue& chosen(const Axis& axis) const;
  [[nodiscard]] const Spelling& spelling(const Axis& axis) const;
  [[nodiscard]] bool is_default(const Axis& axis) const { return &chosen(axis) == &axis.values[0]; }
  /// Whether another axis's value forces this one's.
  [[nodiscard]] bool is_implied(const Axis& axis) const;
  /// Whether an umbrella's flags stand in for this axis's.
  [[nodiscard]] bool is_covered(const Axis& axis) const;

  [[nodiscard]] AxisChoices all_values() const;
  /// The values that are neither default nor implied.
  [[nodiscard]] AxisChoices choices() const;
  /// "gcc-12,opt=O2,isa=avx2": the compiler and the choices.
  [[nodiscard]] std::string id() const;
  [[nodiscard]] Flags flags() const;

  /// Changes that axis alone, so an umbrella that is turned off leaves its parts spelled out.
  [[nodiscard]] Configuration with(const Axis& axis, const std::string& value) const;
  /// The compiler must be of the same back end.
  [[nodiscard]] Configuration with(const toolchain::Compiler& compiler) const;
  /// Takes the choice away, and with it all that it alone implied.
  [[nodiscard]] Configuration without(const Axis& axis) const;

  bool operator==(const Configuration&) const = default;
  bool operator<(const Configuration& other) const {
    return std::tie(compiler_->id, ranks_) < std::tie(other.compiler_->id, other.ranks_);
  }

 private:
  [[nodiscard]] std::size_t index(const Axis& axis) const { return &axis - axes_->axes.data(); }
  [[nodiscard]] bool implies(const Axis& cause, const Axis& effect) const;

  const AxisSet* axes_;
  const toolchain::Compiler* compiler_;
  std::vector<std::size_t> ranks_;
};

}  // namespace fpmatrix::plan
