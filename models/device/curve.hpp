// The form in which a device file gives a quantity as a function of conductance.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace hdxbar {

/// For x = g / g_max:
///
///     below the knee   clip(offset + log ln x + factor x^power, least, most) / divisor
///     from the knee    (poly[0] + poly[1] x + poly[2] x^2 + poly[3] x^3) / divisor
///
/// x counts as at least `least_x` in the logarithm and the power.
struct Curve {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();
  static constexpr double least_x = 1e-7;

  std::array<double, 4> poly{};
  double knee = 0;
  double offset = 0;
  double log = 0;
  double factor = 0;
  double power = 0;
  double least = 0;
  double most = unbounded;
  double divisor = 1;

  bool operator==(const Curve&) const = default;
};

inline double value_at(const Curve& curve, double x) {
  const auto [c0, c1, c2, c3] = curve.poly;
  if (x >= curve.knee) return (c0 + x * (c1 + x * (c2 + x * c3))) / curve.divisor;
  x = std::max(x, Curve::least_x);
  const double value =
      curve.offset + curve.log * std::log(x) + curve.factor * std::pow(x, curve.power);
  return std::clamp(value, curve.least, curve.most) / curve.divisor;
}

}  // namespace hdxbar
