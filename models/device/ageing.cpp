#include "models/device/ageing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hdxbar {
namespace {

/// Retention times that pass in a second.
double rate_at(const DeviceOptions& device, double temperature_k) {
  const double colder = 1 / temperature_k - 1 / device.retention_temperature_k;
  return std::exp(-device.retention_activation_ev * colder / boltzmann_ev_per_k) /
         device.retention_s;
}

/// From the chip's first programming, at which the profile starts, until `age_s`.
double used_until(const DeviceOptions& device, double age_s) {
  double period_s = 0;
  for (const HeatSpell& spell : device.storage) period_s += spell.time_s;
  const double periods = std::floor(age_s / period_s);
  double left_s = age_s - periods * period_s;
  double used = 0;
  for (const auto& [temperature_k, time_s] : device.storage) {
    used += rate_at(device, temperature_k) * (periods * time_s + std::clamp(left_s, 0.0, time_s));
    left_s -= time_s;
  }
  return used;
}

}  // namespace

double retention_used(const DeviceOptions& device) {
  if (!device.crystallisation || device.retention_s == 0) return 0;
  if (device.storage.empty()) return rate_at(device, device.temperature_k) * device.age_s;
  return std::max(0.0, used_until(device, device.written_at_s + device.age_s) -
                           used_until(device, device.written_at_s));
}

double worn_share(const DeviceOptions& device) {
  if (!device.wear || device.endurance == 0) return 0;
  const double deviations =
      std::log((device.writes + 1) / device.endurance) / device.endurance_spread;
  // Beyond 7 deviations, fewer than 2 devices in 10^12 are worn.
  return deviations < -7 ? 0 : std::erfc(-deviations / std::numbers::sqrt2) / 2;
}

}  // namespace hdxbar
