// Draws a Curve through estimates.
#pragma once

#include <span>

#include "models/device/curve.hpp"

namespace hdxbar {

struct CurvePoint {
  double x = 0;
  double y = 0;
};

/// The polynomial, clipped logarithm or clipped power law with the least relative error, after a
/// penalty for each parameter. The points ascend in x, and no y is negative. Below the first,
/// the curve is level.
Curve fit_curve(std::span<const CurvePoint> points);

/// The polynomial through points of either sign, each with its standard error. It has only the
/// terms that stand out from those errors, and so may be 0.
Curve fit_offset(std::span<const CurvePoint> points, std::span<const double> standard_errors);

}  // namespace hdxbar
