// How well a device's law describes measurements.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "models/device/fit_levels.hpp"
#include "models/device/options.hpp"

namespace hdxbar {

/// The normal scores at which a model's quantiles are set beside the measured ones.
inline constexpr std::array<double, 11> compared_scores{-2.5, -2, -1.5, -1, -0.5, 0,
                                                        0.5,  1,  1.5,  2,  2.5};

struct SampleSummary {
  double mean_s = 0;
  double sd_s = 0;
  double kurtosis = 3;
  double tail_share = 0;  ///< More than three of the model's deviations from the model's mean.
  std::array<double, compared_scores.size()> quantiles_s{};
};

/// The readings of one level at one time, beside simulated devices.
struct Comparison {
  double age_s = 0;
  std::size_t readings = 0;
  SampleSummary data;
  SampleSummary model;
};

struct LevelQuality {
  std::vector<Comparison> ages;
  /// Root mean squares over the ages. The error of the mean is a share of g_max, and that of the
  /// spread a share of the measured spread.
  double mean_error = 0;
  double sd_error = 0;
  /// Whether that error is over its limit, and more than chance explains.
  bool poor_mean = false;
  bool poor_spread = false;
};

struct FitQuality {
  static constexpr double mean_limit = 0.01;
  static constexpr double spread_limit = 0.12;
  static constexpr double tail_limit = 2;  ///< A factor.

  std::vector<LevelQuality> levels;
  /// Over all samples of 30 readings or more.
  double data_tail_share = 0;
  double model_tail_share = 0;
  bool poor_tails = false;
};

/// Simulates the device as a chip would, at each target and time of the measurements.
FitQuality judge_fit(const DeviceOptions& device, const Levels& measured);

/// The quantile (pinball) loss of the device's predictions, which only the true distribution
/// minimises. Each quantile and each sample weighs alike, so tails and narrow levels count.
double prediction_loss(const DeviceOptions& device, const Levels& measured);

}  // namespace hdxbar
