#pragma once

#include <map>
#include "driver/code/formula.hpp"
#include "support/json.hpp"

namespace fpmatrix::results {

/// One variant's code for one case, in each view that the study kept.
struct SavedCode {
  const Json* variant;
  std::map<code::View, code::Instructions> views;

  [[nodiscard]] std::string id() const { return variant->at("id"); }
  [[nodiscard]] bool on_device() const { return variant->at("backend") == "cuda"; }
  [[nodiscard]] code::Modes modes() const;
  /// False if the variant's listings show that it was not built for the case.
  bool load(const fs::path& study, const std::string& symbol);
};

/// Throws Error, which suggests a name, if the list has none.
const Json& entry_named(const Json& list, const char* key, const std::string& name,
                        std::string_view what);
/// The order of an id's choices does not matter, and without a version the first compiler is meant.
const Json& variant_named(const Json& variants, const std::string& id);

}  // namespace fpmatrix::results
