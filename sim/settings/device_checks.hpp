// What a device's file leaves out, and what can therefore not be asked of it.
#pragma once

#include <string>
#include <vector>

#include "sim/settings/settings.hpp"

namespace hdxbar {

/// Throws an InputError if the device's figures contradict each other, or if it is asked for a
/// temperature or for writes of which it has no data.
void check_device(const Settings& settings);

/// A sentence for each figure that a result needs and that the device does not give.
std::vector<std::string> missing_device_figures(const HardwareOptions& options);

}  // namespace hdxbar
