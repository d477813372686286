#pragma once

#include "support/files.hpp"

namespace fpmatrix {

/// From here on SIGINT, SIGTERM and SIGHUP only set a flag, so that children can be ended in order.
void catch_interrupts();
bool interrupted();
/// Throws Interrupted if a signal has come.
void check_interrupt();

/// For a terminal or a pipe, which may never end: meanwhile a signal ends the process.
std::string read_until_interrupted(const fs::path& file);

}  // namespace fpmatrix
