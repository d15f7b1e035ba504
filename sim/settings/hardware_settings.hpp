// The settings that describe a chip.
#pragma once

#include "hdc/options.hpp"
#include "models/options.hpp"
#include "sim/settings/table.hpp"

namespace hdxbar {

/// Declares chip.*, input.*, array.*, adc.*, sense.*, device.*, faults.* and hardening.*.
/// Which of them can act depends on the model.
void declare_settings(SettingTable& table, HardwareOptions& options, const ModelOptions& model);

void declare_settings(SettingTable& table, DeviceOptions& device);
void declare_settings(SettingTable& table, Technology& technology);

inline constexpr double most_age_s = 1000 * 365.25 * 86400;

}  // namespace hdxbar
