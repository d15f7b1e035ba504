// Measurements, arranged by target and time for a fit.
#pragma once

#include <cstddef>
#include <vector>

namespace hdxbar {

struct Measurement {
  double target_s = 0;
  double time_s = 0;  ///< Since programming.
  double conductance_s = 0;
  /// Readings of one target with the same number are of one device.
  std::size_t device = 0;
  /// Set by arrange_levels(): its place in Levels::times_s, and what it would have read just then.
  std::size_t step = 0;
  double at_step_s = 0;
};

/// The devices that were programmed to one target.
struct Level {
  double target_s = 0;
  std::size_t devices = 0;
  std::vector<Measurement> readings;  ///< In the order of device and time.
};

struct Levels {
  static constexpr std::size_t least_devices = 8;

  std::vector<Level> levels;       ///< By ascending target.
  std::vector<double> times_s;     ///< Each stands for the times of reading that are close to it.
  std::size_t joined_targets = 0;  ///< That share a level with others.
  std::vector<double> sparse_targets_s;  ///< That were left out, for want of devices.
};

/// Targets that have few devices, or that are too many, join their close neighbours, and their
/// readings move with them. Times are told apart by their ratios, counted from `origin_s`.
/// Throws an InputError if no level above 0 has enough devices.
Levels arrange_levels(std::vector<Measurement> measurements, double origin_s);

/// One of two halves of each level's devices, cut off after `most_devices`.
Levels half_of(const Levels& whole, std::size_t half, std::size_t most_devices);

/// A level's conductances at each of `steps` times.
std::vector<std::vector<double>> conductances_by_step(const Level& level, std::size_t steps);

/// To a number of significant digits.
double rounded_to(int digits, double value);

}  // namespace hdxbar
