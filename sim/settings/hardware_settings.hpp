// The settings that describe a chip.
#pragma once

#include <string_view>

#include "hdc/options.hpp"
#include "models/options.hpp"
#include "sim/settings/table.hpp"
#include "sim/settings/task_settings.hpp"

namespace hdxbar {

/// Declares chip.*, input.*, array.*, adc.*, sense.*, device.*, faults.*, hardening.* and
/// baseline.*.
/// Which of them can act depends on the model.
void declare_settings(SettingTable& table, HardwareOptions& options, ModelOptions& model,
                      Task task);

void declare_settings(SettingTable& table, DeviceOptions& device);
/// Clears all that a device file gives: its figures, and its cells' area and writes.
void forget_device(HardwareOptions& options);
void declare_settings(SettingTable& table, Technology& technology);

/// Whether a setting reaches the PCM chip alone. Its timing also sizes the digital chip.
bool is_pcm_only(std::string_view key);

inline constexpr double most_age_s = 1000 * 365.25 * 86400;

}  // namespace hdxbar
