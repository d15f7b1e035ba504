// The vector steps on either side of a crossbar's product. Values come 32 to a row, as in a panel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace hdxbar {

/// Bit c stands for column c of a panel.
using ColumnMask = std::uint32_t;

/// out = |values|, for a multiple of 16 values.
void magnitudes(std::span<const float> values, std::span<float> out);

/// Joins the devices of each cell: `cells` = (main - idle) with the sign of `weights`.
/// Adds main + idle of the masked columns to `column_totals`, and gives each row's in `row_totals`.
void join_pairs(std::span<const float> weights, std::span<const float> main,
                std::span<const float> idle, ColumnMask mask, std::span<float> cells,
                std::span<float> row_totals, std::span<float> column_totals);

/// Puts the two devices of each cell side by side, as on their row: first the one that adds.
void lay_out_pairs(std::span<const float> weights, std::span<const float> main,
                   std::span<const float> idle, std::span<float> pairs);
/// The inverse of that.
void take_pairs(std::span<const float> weights, std::span<const float> pairs, std::span<float> main,
                std::span<float> idle);

/// out = variances * (after / before)^2 where `after` is the less, and `variances` elsewhere. Wires
/// attenuate noise as they do the signal, and sneak currents add none.
void attenuate_variances(std::span<const float> variances, std::span<const float> before,
                         std::span<const float> after, std::span<float> out);

/// The converters of one tile and panel. A level is a code less `zero`.
struct Converters {
  std::span<const float> gains;    ///< Levels per unit of the sum, for each column.
  std::span<const float> offsets;  ///< In levels, for each column.
  float noise = 0;                 ///< In levels.
  float variance_unit = 0;         ///< Squared units of the sum, per unit of a variance.
  float zero = 0;
  float top = 0;  ///< The highest code.
  bool quantise = true;
  float significance = 1;
};

/// Standard normal draws: 32 for each read, `stride` apart. Without draws, a noise is off.
struct NoiseDraws {
  const float* read = nullptr;
  const float* converter = nullptr;
  std::size_t stride = 0;
};

/// Turns the `sums` of several reads into levels, in place, and adds them to `totals` with their
/// significance. Returns the number of conversions in the masked columns that were clipped.
std::size_t convert(const Converters& converters, std::span<const ColumnMask> masks,
                    std::span<const float> variances, NoiseDraws draws, std::span<float> sums,
                    std::span<float> totals);

struct Drive {
  std::size_t rows = 0;  ///< Whose input is not zero.
  double load = 0;       ///< The sum of |input| * weight.
};

/// `weights` has one for each input, or none for weights of 1.
Drive measure_drive(std::span<const std::int16_t> inputs, std::span<const float> weights);

/// out = round(scale * input^2), which must be below 32768.
void squares(std::span<const std::int16_t> inputs, float scale, std::span<std::int16_t> out);

}  // namespace hdxbar
