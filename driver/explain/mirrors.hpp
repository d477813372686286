#pragma once

#include <memory>
#include <optional>

#include "driver/explain/session.hpp"
#include "driver/pin/pin.hpp"

namespace fpmatrix::explain {

/// Scratch copies of the program with lines pinned or patched, as recipes.
class Mirrors {
 public:
  explicit Mirrors(Session& session) : session_(session) {}

  /// Scans the sources when first asked. Null if they cannot be pinned; `notes` says why.
  pin::Pinner* pinner();
  [[nodiscard]] Strings notes() const;

  /// The fewest of the lines, the earlier preferred, that make `loose` print what `strict` prints
  /// when they and `fixed` compute as in `strict`. Empty if `fixed` is enough.
  std::optional<pin::Lines> lines_to_pin(const Recipe& loose, const Recipe& strict,
                                         const std::vector<pin::Line>& lines,
                                         const pin::Lines& fixed = {});
  /// Build it before asking for another.
  Recipe patched(const Recipe& recipe, const pin::Patch& patch);

 private:
  [[nodiscard]] pin::Side side_of(const Recipe& recipe) const;
  [[nodiscard]] Recipe on_mirror(Recipe recipe, const pin::Mirror& mirror,
                                 const std::set<fs::path>& changed, const Strings& identity) const;

  Session& session_;
  bool scanned_ = false;
  std::unique_ptr<pin::Pinner> pinner_;
  std::vector<std::size_t> sources_;  ///< The program's source for each scanned unit.
  int surrenders_ = 0;                ///< Each changes what pinning a line means.
  Strings notes_;
};

}  // namespace fpmatrix::explain
