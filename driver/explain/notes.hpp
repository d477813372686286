#pragma once

#include "driver/explain/code_view.hpp"

namespace fpmatrix::explain {

/// What the user should know of the runs themselves: too few digits, a failure, a limit.
Strings notes_on_runs(Session& session, CodeView& code);

}  // namespace fpmatrix::explain
