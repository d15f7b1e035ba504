// Sums and additions over a vector of floats, under the mask of packed bits.
#pragma once

#include <span>

#include "hdc/matrix.hpp"

namespace hdxbar {

/// The sum of the values whose bit is set. They are aligned, and as many as the padded `bits`.
float sum_where_set(std::span<const float> values, std::span<const Word> bits);
/// values[i] += factor * amounts[i] where bit i is set.
void add_where_set(std::span<float> values, std::span<const Word> bits, float factor,
                   std::span<const float> amounts);

}  // namespace hdxbar
