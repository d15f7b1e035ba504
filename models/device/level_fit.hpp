// The PCM law's parameters from the readings of one target.
#pragma once

#include <span>

#include "models/device/fit_levels.hpp"
#include "models/device/options.hpp"

namespace hdxbar {

/// The PCM law's parameters at one target, before curves are drawn through them.
struct LevelEstimate {
  double target_s = 0;
  double programming_offset_s = 0;
  double programming_sd_s = 0;
  double drift_mean = 0;
  double drift_sd = 0;
  double flicker = 0;
};

/// `readings` are in the order of device and time. `device` gives t0 and t_read.
///
/// With L = ln(t / t0) and B = ln((t + t_read) / (2 t_read)), a reading has the mean
/// m exp(-nu L + sigma^2 L^2 / 2), and two readings of one device, each over its mean, have to
/// first order the covariance s^2 + sigma^2 L L', and Q^2 B more if they are the same. Fisher
/// scoring maximises the Gaussian likelihood. Where each device is read once, nothing tells read
/// noise from programming error: Q is then 0, and s stands for both.
LevelEstimate estimate_level(std::span<const Measurement> readings, const DeviceOptions& device);

}  // namespace hdxbar
