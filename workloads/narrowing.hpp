// Brings a reader's numbers down to single precision without losing a column to its offset.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>

#include "workloads/records.hpp"

namespace hdxbar {

/// A number that a float cannot hold becomes infinite.
inline float to_float(double number) {
  return std::abs(number) > std::numeric_limits<float>::max() ? INFINITY
                                                              : static_cast<float>(number);
}

/// A cell in full precision. It is called on several threads.
using NumberAt = std::function<double(std::size_t row, std::size_t column)>;

/// Sets the origins of `records`, whose numbers were plainly rounded, and reads each column that
/// has one again. The origins are those of `schema`. Without one, a column's median becomes its
/// origin if rounding changed its values, and their spread is under 2^-15 of that median.
void take_off_origins(Records& records, const NumberAt& number, const Schema* schema);

}  // namespace hdxbar
