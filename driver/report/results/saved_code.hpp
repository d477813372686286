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
  /// Returns its only view, or `for_cuda` if it has CUDA's two.
  [[nodiscard]] code::View view(code::View for_cuda) const;
  [[nodiscard]] code::Modes modes() const;
  /// Loads the code of `symbol`. Returns false if the variant has listings and none contains it,
  /// which means that the variant was not built for the case.
  bool load(const fs::path& study, const std::string& symbol);
};

/// Returns the entry whose `key` is `name`. If there is none, throws Error with a suggested name.
const Json& entry_named(const Json& list, const char* key, const std::string& name,
                        std::string_view what);
/// Returns the variant with this id, or throws Error. The choices may be in any order. A compiler
/// without a version matches the first compiler of that family.
const Json& variant_named(const Json& variants, const std::string& id);

}  // namespace fpmatrix::results
