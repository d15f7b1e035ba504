// SystemC and its quirks.
#pragma once

#include <functional>
#include <systemc>

namespace hdxbar {

/// Runs `job` with a simulation kernel of its own, so that one process can simulate many chips.
/// Kernels take turns. `job` builds its modules, calls sc_start() and destroys them again.
void with_fresh_kernel(const std::function<void()>& job);

}  // namespace hdxbar
