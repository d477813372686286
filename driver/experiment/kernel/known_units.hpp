#pragma once

#include <map>

#include "driver/subject/kernel/kernel.hpp"
#include "support/json.hpp"

namespace fpmatrix::experiment {

/// The translation units of built-in kernels that the last study in a work folder compiled. They
/// hold their kernels' text, so one stays good for all its other kernels when one is edited.
class KnownUnits {
 public:
  struct Unit {
    fs::path source;
    Strings symbols;  ///< Those whose kernels are as they were.
  };

  KnownUnits() = default;
  KnownUnits(fs::path folder, const std::vector<kernel::KernelFile>& kernels);

  /// A unit that was compiled in this way, and has the case. Null if there is none.
  const Unit* find(const Strings& recipe, const kernel::Case& instance);
  void note(const Strings& recipe, const fs::path& source, const kernel::Cases& cases);

  /// Keeps those that were found or noted.
  void save() const;
  /// A unit that does not compile would go on failing its sound kernels.
  void forget() const;

 private:
  fs::path folder_;
  std::string edition_;
  std::map<std::string, std::string> digests_;      ///< Of today's kernels, by name.
  std::map<std::string, Json> contents_;            ///< By source: each symbol's kernel's digest.
  std::map<std::string, Unit> units_;               ///< By source.
  std::map<std::string, Strings> earlier_sources_;  ///< These two are by recipe.
  std::map<std::string, Strings> used_sources_;
};

}  // namespace fpmatrix::experiment
