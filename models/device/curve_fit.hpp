// Draws a Curve through estimates.
#pragma once

#include <span>

#include "models/device/curve.hpp"

namespace hdxbar {

struct CurvePoint {
  double x = 0;
  double y = 0;  ///< Not negative.
};

/// The polynomial, clipped logarithm or clipped power law with the least relative error, after a
/// penalty for each parameter. The points ascend in x. Below the first, the curve is level.
Curve fit_curve(std::span<const CurvePoint> points);

}  // namespace hdxbar
