#pragma once

#include <map>

#include "driver/subject/kernel/kernel.hpp"
#include "support/json.hpp"

namespace fpmatrix::experiment {

/// Records which translation units of built-in kernels the last study in a work folder compiled. A
/// unit contains a copy of its kernels' source, so when one kernel is edited, the unit can still be
/// reused for the others.
class KnownUnits {
 public:
  struct Unit {
    fs::path source;
    Strings symbols;  ///< The symbols whose kernels have not been edited since.
  };

  KnownUnits() = default;
  KnownUnits(fs::path folder, const std::vector<kernel::KernelFile>& kernels);

  /// Returns a unit that was compiled with this recipe and contains the case, or null.
  const Unit* find(const Strings& recipe, const kernel::Case& instance);
  void note(const Strings& recipe, const fs::path& source, const kernel::Cases& cases);

  /// Saves the units that were passed to note() or returned by find().
  void save() const;
  /// Deletes the saved list. Otherwise a unit that does not compile would keep failing its valid
  /// kernels too.
  void forget() const;

 private:
  fs::path folder_;
  std::string edition_;
  std::map<std::string, std::string> digests_;      ///< The current digests, by kernel name.
  std::map<std::string, Json> contents_;            ///< By source: symbol to kernel digest.
  std::map<std::string, Unit> units_;               ///< By source.
  std::map<std::string, Strings> earlier_sources_;  ///< These two are keyed by recipe.
  std::map<std::string, Strings> used_sources_;
};

}  // namespace fpmatrix::experiment
