#pragma once

namespace fpmatrix {

/// From here on SIGINT, SIGTERM and SIGHUP only set a flag, so that children can be ended in order.
void catch_interrupts();
bool interrupted();
/// Throws Interrupted if a signal has come.
void check_interrupt();

}  // namespace fpmatrix
