// The error of an array's product, as sums that add up over chips.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hdxbar {

struct ProductError {
  double squared_signal = 0;
  double squared_error = 0;

  /// The error's root mean square over the signal's.
  double relative() const { return std::sqrt(squared_error / squared_signal); }

  /// Of an even quantiser with the same error, whose range is three deviations of the signal on
  /// either side. Totals are floats, which hold no more than 24.
  double effective_bits() const {
    return std::clamp(std::log2(std::numbers::sqrt3 / relative()), 0.0, 24.0);
  }
};

}  // namespace hdxbar
