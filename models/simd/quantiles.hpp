// Conductances from a table of quantiles, on vector instructions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace hdxbar {

/// How far a device lies from its target, at evenly spaced targets and normal scores.
struct DeviationTable {
  static constexpr std::size_t rows = 257;

  float first_target = 0;
  float rows_per_target = 0;
  std::vector<float> deviations;  ///< `quantile_count` for each row.
};

/// sums += weight * values, for a multiple of 16 of them.
void add_weighted(float weight, std::span<const float> values, std::span<float> sums);

/// Each device's conductance, at least 0, from the row that is nearest to its target. It is linear
/// in the device's score between the table's columns, and beyond them.
void look_up_conductances(const DeviationTable& table, std::span<const float> targets,
                          std::span<const float> scores, std::span<float> conductances);

}  // namespace hdxbar
