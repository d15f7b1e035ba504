// The measured law's table, from measurements.
#pragma once

#include <vector>

#include "models/device/distribution.hpp"
#include "models/device/fit_levels.hpp"

namespace hdxbar {

/// Of a sample, which is not empty.
MeanAndSd mean_and_sd(const std::vector<double>& values);

/// The value below which the share `share` of a sorted sample lies.
double sample_quantile(const std::vector<double>& sorted, double share);

/// Each row of the table has the mean, the spread and the shape of the readings around its target.
/// `window` is how far that reaches to either side, as a share of the range of targets. It narrows
/// towards the first and last target, so that it stays centred.
Distribution fit_distribution(const Levels& measured, double window);

}  // namespace hdxbar
