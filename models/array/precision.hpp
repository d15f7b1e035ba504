// How closely an array computes its product.
#pragma once

#include <cstdint>
#include <span>

#include "models/array/crossbar.hpp"
#include "models/array/product_error.hpp"

namespace hdxbar {

/// Reads the plan's calibration inputs afresh, applies the `gains` of a Calibration, and compares
/// the totals with flawless ones. Each read's mean over the columns is taken off both, since it
/// carries no information.
ProductError measure_error(const Crossbar& crossbar, std::span<const std::uint16_t> gains);

}  // namespace hdxbar
