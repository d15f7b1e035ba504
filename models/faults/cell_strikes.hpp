// Upsets that reach the PCM devices themselves.
#pragma once

#include <span>
#include <vector>

#include "models/array/cells.hpp"
#include "models/faults/strike.hpp"

namespace hdxbar {

struct RewrittenDevice {
  DeviceAddress device;
  float target = 0;  ///< As a share of g_max.
  Cycle cycle = 0;
};

/// The devices that the strikes before the cycle `until` have changed, each once. A flip takes a
/// device from x to 1 - x. A struck write driver sets or resets one device on its column.
std::vector<RewrittenDevice> rewritten_devices(const ArrayPlan& array, const State& state,
                                               std::span<const Strike> strikes, Cycle until);

}  // namespace hdxbar
