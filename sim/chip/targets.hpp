// Checks the settings that name a chip's state against what the chip declares.
#pragma once

#include "models/faults/state.hpp"
#include "models/options.hpp"

namespace hdxbar {

/// Throws an InputError, with the nearest name, for an entry that matches no state.
void check_targets(const HardwareOptions& options, const StateTable& state);

}  // namespace hdxbar
