// A device model from measurements.
#pragma once

#include <optional>
#include <vector>

#include "models/device/fit_levels.hpp"
#include "models/device/fit_quality.hpp"
#include "models/device/level_fit.hpp"
#include "models/device/options.hpp"

namespace hdxbar {

enum class LawKind { pcm, measured };

struct DeviceFit {
  DeviceOptions device;
  std::vector<LevelEstimate> estimates;  ///< For each level, under the PCM law only.
  double window = 0;                     ///< Of the measured law; see fit_distribution().
  /// Each law's prediction_loss() on devices that it was not fitted to, if it was tried.
  std::optional<double> pcm_loss;
  std::optional<double> measured_loss;
  FitQuality quality;
};

/// Whether every level was read at the three times that the PCM law needs.
bool suits_pcm_law(const Levels& measured);

/// Fits each law to either half of the devices, and keeps the one that predicts the other half
/// better, unless `law` names one. The earliest time becomes t0, the least target g_min and the
/// greatest g_max. `base` gives the read time and the figures that no measurement shows.
DeviceFit fit_device(const Levels& measured, const DeviceFigures& base,
                     std::optional<LawKind> law = {});

}  // namespace hdxbar
