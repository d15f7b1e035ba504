// A kind of PCM device and the conditions under which it is read.
#pragma once

#include <cstddef>
#include <string>

#include "models/device/curve.hpp"

namespace hdxbar {

enum class ReadNoise { frozen, per_read, off };

/// Devices are characterised, and programmed, at this temperature.
inline constexpr double room_temperature_k = 300;

/// The statistics come from a device file in configs/devices.
struct DeviceOptions {
  std::string source;
  double g_max_s = 0;
  double first_read_s = 0;  ///< From programming to the first read, where age and drift start.
  double read_time_s = 0;   ///< Of the measurements, which bounds the band of the 1/f noise.
  double measured_age_s = 0;
  std::size_t states = 0;  ///< That can be programmed; 0 for a continuum.
  std::size_t write_pulses = 1;
  std::size_t parallel = 1;  ///< Physical devices that act as one, for area and programming.
  Curve programming_sd;      ///< As a share of g_max, by target.
  Curve drift_mean;          ///< Of the drift exponent, by target.
  Curve drift_sd;
  Curve flicker;  ///< The strength Q of 1/f noise, by programmed conductance.
  Curve read_sd;  ///< Additive read noise as a share of g_max, by target.
  double activation_reset_ev = 0.275;
  double activation_set_ev = 0.03;

  double age_s = 0;
  double temperature_k = room_temperature_k;
  bool programming_noise = true;
  bool drift = true;
  ReadNoise read_noise = ReadNoise::frozen;
  double stuck_high = 0;
  double stuck_low = 0;
};

}  // namespace hdxbar
