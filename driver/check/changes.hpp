#pragma once

#include <vector>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// The flags added and removed between two lists.
struct FlagEdit {
  Strings added;
  Strings removed;
};

/// Adds to `edit` the flags that were added and removed between `then` and `now`.
void add_difference(FlagEdit& edit, const Strings& then, const Strings& now);

std::vector<InputChange> build_changes(const Record& then, const Record& now);
std::vector<InputChange> other_changes(const Dependencies& then, const Dependencies& now);

/// Returns the names that are in both maps and have different values.
Strings edited_sources(const Facts& then, const Facts& now);

}  // namespace fpmatrix::check
