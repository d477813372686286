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
  /// Starts from the defaults, applies `chosen`, and then applies the values that those imply.
  /// `axes` and `compiler` must outlive the configuration.
  Configuration(const AxisSet& axes, const toolchain::Compiler& compiler,
                const AxisChoices& chosen = {});

  [[nodiscard]] const AxisSet& axis_set() const { return *axes_; }
  [[nodiscard]] const toolchain::Compiler& compiler() const { return *compiler_; }
  [[nodiscard]] const std::string& value(const Axis& axis) const { return chosen(axis).name; }
  [[nodiscard]] const AxisValue& chosen(const Axis& axis) const;
  [[nodiscard]] const Spelling& spelling(const Axis& axis) const;
  [[nodiscard]] bool is_default(const Axis& axis) const { return &chosen(axis) == &axis.values[0]; }
  /// Returns whether another axis's value forces the value of this axis.
  [[nodiscard]] bool is_implied(const Axis& axis) const;
  /// Returns whether an umbrella's flags replace the flags of this axis.
  [[nodiscard]] bool is_covered(const Axis& axis) const;

  [[nodiscard]] AxisChoices all_values() const;
  /// Returns the values that are neither default nor implied.
  [[nodiscard]] AxisChoices choices() const;
  /// Returns the compiler and the choices, as in "gcc-12,opt=O2,isa=avx2".
  [[nodiscard]] std::string id() const;
  [[nodiscard]] Flags flags() const;

  /// Returns a copy with only this axis changed. If that turns an umbrella off, the values that it
  /// implied stay, and get their own flags.
  [[nodiscard]] Configuration with(const Axis& axis, const std::string& value) const;
  /// Returns the same choices with another compiler, which must have the same back end.
  [[nodiscard]] Configuration with(const toolchain::Compiler& compiler) const;
  /// Returns a copy without the choice on this axis, and without the values that only it implied.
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
