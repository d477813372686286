#pragma once

#include <vector>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// Flags that one list has and the other lacks.
struct FlagEdit {
  Strings added;
  Strings removed;
};

/// Adds to `edit` what leads from one list to the other.
void add_difference(FlagEdit& edit, const Strings& then, const Strings& now);

std::vector<InputChange> build_changes(const Record& then, const Record& now);
std::vector<InputChange> other_changes(const Circumstances& then, const Circumstances& now);

/// The sources that both have, and of which they say different things.
Strings edited_sources(const Facts& then, const Facts& now);

}  // namespace fpmatrix::check
