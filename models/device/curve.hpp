// The form in which a device file gives a quantity as a function of conductance.
#pragma once

#include <array>
#include <limits>

namespace hdxbar {

/// For x = g / g_max:
///
///     below the knee   clip(offset + log ln x + factor x^power, least, most) / divisor
///     from the knee    (poly[0] + poly[1] x + poly[2] x^2 + poly[3] x^3) / divisor
///
/// x counts as at least 1e-7 in the logarithm and the power.
struct Curve {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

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

}  // namespace hdxbar
