// Drift compensation: digital gains that a chip finds by reading known inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hdc/random.hpp"
#include "models/array/crossbar.hpp"

namespace hdxbar {

/// A gain is an unsigned fixed-point number.
inline constexpr std::size_t gain_bits = 16;
inline constexpr std::size_t gain_fraction_bits = 12;
inline constexpr double gain_step = 1.0 / (1U << gain_fraction_bits);

struct Calibration {
  std::vector<std::uint16_t> gains;  ///< None, one, or one for each column.
  std::size_t reads = 0;
  ReadCounts counts;
};

struct CalibrationReads {
  Matrix<float> totals;  ///< A row for each input, in levels.
  ReadCounts counts;
};

/// Reads all columns for each of the plan's calibration inputs, with the noise of the queries that
/// are numbered from `first_number`.
CalibrationReads read_calibration_inputs(const Crossbar& crossbar, std::uint64_t first_number);

/// The gains in force at the age at which `crossbar` was made from `random`. One calibration
/// follows each write of a column. They date from the last calibration, which read the plan's
/// calibration inputs through the same devices, noise and converters as any query. A gain is the
/// expected sum of magnitudes over the measured one; magnitudes do not cancel, however the weights
/// are balanced.
Calibration calibrate(const Crossbar& crossbar, const ArrayOptions& options,
                      const RandomStream& random);

}  // namespace hdxbar
