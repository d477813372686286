#pragma once

#include <vector>

#include "support/json.hpp"

namespace fpmatrix::results {

/// One machine's results, under the name that the user knows them by.
struct NamedStudy {
  std::string name;
  Json document;
};

/// Throws Error, with the reason, unless both studies put the same question.
void require_comparable(const NamedStudy& one, const NamedStudy& other);

/// Where the same variant gives other results on another machine: `machines` in results.json.
Json compare_machines(const std::vector<NamedStudy>& studies);

}  // namespace fpmatrix::results
