// The settings that describe a chip.
#pragma once

#include <array>

#include "hdc/options.hpp"
#include "models/options.hpp"
#include "sim/settings/table.hpp"

namespace hdxbar {

/// Declares chip.*, input.*, array.*, adc.*, sense.*, device.*, faults.*, hardening.* and
/// baseline.*.
/// Which of them can act depends on the model.
void declare_settings(SettingTable& table, HardwareOptions& options, const ModelOptions& model);

void declare_settings(SettingTable& table, DeviceOptions& device);
/// Clears all that a device file gives: its figures, and its cells' area and writes.
void forget_device(HardwareOptions& options);
void declare_settings(SettingTable& table, Technology& technology);

/// How the keys begin that reach the PCM chip alone. Its timing also sizes the digital chip.
inline constexpr std::array pcm_only_settings{
    "device.",          "adc.bits",     "adc.quantise",       "adc.headroom",    "adc.offset",
    "adc.gain_error",   "adc.noise",    "array.read_voltage", "array.row_",      "array.column_",
    "array.wire_model", "array.drift_", "array.calibration_", "array.refresh_",  "sense.threshold",
    "sense.offset",     "sense.noise",  "chip.clip",          "chip.partitions", "faults.cells"};

inline constexpr double most_age_s = 1000 * 365.25 * 86400;

}  // namespace hdxbar
