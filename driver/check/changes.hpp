#pragma once

#include <vector>

#include "driver/check/outcome.hpp"

namespace fpmatrix::check {

/// Flags that one list has and the other lacks.
struct FlagEdit {
  Strings added;
  Strings removed;
};

/// Over the sources that both records have.
FlagEdit source_flag_edit(const Record& then, const Record& now);

std::vector<Change> build_changes(const Record& then, const Record& now);
std::vector<Change> other_changes(const Circumstances& then, const Circumstances& now);

/// The sources that both have, and whose text differs.
Strings edited_sources(const Facts& then, const Facts& now);

}  // namespace fpmatrix::check
