// A device model from measurements.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "models/device/options.hpp"

namespace hdxbar {

struct Measurement {
  double target_s = 0;
  double time_s = 0;  ///< Since programming.
  double conductance_s = 0;
  /// Readings of one target with the same number are of one device.
  std::size_t device = 0;
};

/// The model's parameters at one target, before curves are drawn through them.
struct LevelEstimate {
  double target_s = 0;
  std::size_t readings = 0;
  double programming_sd_s = 0;
  double drift_mean = 0;
  double drift_sd = 0;
  double flicker = 0;
  /// The fitted model against the readings, as the root mean square over the times. The error of
  /// the mean is a share of g_max, and that of the spread a share of the measured spread.
  double mean_error = 0;
  double sd_error = 0;
};

struct DeviceFit {
  DeviceOptions device;
  std::vector<LevelEstimate> levels;
};

/// Replaces the statistics of `base`, whose read_time_s describes the measurements. The earliest
/// time becomes t0 and the greatest target g_max. Throws an InputError if they are too few.
DeviceFit fit_device(const std::vector<Measurement>& measurements, const DeviceOptions& base);

}  // namespace hdxbar
