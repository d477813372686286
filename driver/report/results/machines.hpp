#pragma once

#include <vector>

#include "support/json.hpp"

namespace fpmatrix::results {

/// One machine's results, with the name to show for them.
struct NamedStudy {
  std::string name;
  Json document;
};

/// Throws Error, with the reason, unless both studies have the same sources, inputs and options,
/// and share a case.
void require_comparable(const NamedStudy& one, const NamedStudy& other);

/// Returns `machines` for results.json. It lists the variants whose results differ by machine.
Json compare_machines(const std::vector<NamedStudy>& studies);

}  // namespace fpmatrix::results
