// The conductances that a design's devices have when they are read, by Monte Carlo sampling.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "models/array/cells.hpp"
#include "sim/study/result.hpp"

namespace hdxbar {

/// Devices that were all programmed to one target.
struct DeviceSample {
  Settings settings;
  double target_s = 0;
  double age_s = 0;  ///< Since they were last programmed.
  std::size_t devices = 0;
  ConductanceStatistics conductance;
  std::vector<std::string> notes;
};

DeviceSample device_study(Settings settings, double target_s);

/// At five targets from 0 to g_max.
ConductanceHistograms conductance_histograms(const Settings& settings);

}  // namespace hdxbar
